-keep class MainKt { public static void main(java.lang.String[]); }

# From the Android Gradle plugin's defaults.
-allowaccessmodification
-keepclassmembers enum * { public static **[] values(); public static ** valueOf(java.lang.String); }
