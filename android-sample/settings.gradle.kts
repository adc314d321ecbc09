pluginManagement {
    repositories {
        google()
        mavenCentral()
    }
}

dependencyResolutionManagement {
    repositories {
        // `cargo xtask aar` publishes framescore here.
        mavenLocal { content { includeGroup("dev.framescore") } }
        google()
        mavenCentral()
    }
}

rootProject.name = "framescore-sample"
include(":app")
