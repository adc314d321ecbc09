plugins {
    id("com.android.application") // compiles Kotlin too, from version 9
}

android {
    namespace = "dev.framescore.sample"
    compileSdk = 36

    defaultConfig {
        applicationId = "dev.framescore.sample"
        minSdk = 31
        targetSdk = 36
        versionCode = 1
        versionName = "0.1.0"
        // JNA and ONNX Runtime bring more ABIs than framescore has.
        ndk.abiFilters += listOf("arm64-v8a", "armeabi-v7a", "x86_64")
    }

    buildTypes.getByName("release") {
        isMinifyEnabled = true
        proguardFiles(getDefaultProguardFile("proguard-android-optimize.txt"))
        signingConfig = signingConfigs.getByName("debug")
    }
}

dependencies {
    implementation("dev.framescore:framescore-android:0.1.0")
}
