@file:JvmName("Assets")

package dev.framescore.android

import android.content.res.AssetManager
import dev.framescore.Model

/** The ONNX model at [path] in the app's assets. It is read when a scorer opens, and is not copied to a file. */
public fun AssetManager.model(path: String): Model = Model("the asset $path") { open(path).use { it.readBytes() } }
