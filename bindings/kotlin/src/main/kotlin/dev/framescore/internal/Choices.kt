package dev.framescore.internal

import dev.framescore.Accelerator
import dev.framescore.ModelSettings

/** The name by which a choice crosses to the core. */
internal val Enum<*>.coreName: String
    get() = when (this) {
        Accelerator.CORE_ML -> "coreml"
        ModelSettings.Post.MIN_MAX -> "minmax"
        else -> name.lowercase()
    }

/** Null if no constant has that name. */
internal inline fun <reified T : Enum<T>> choice(coreName: String?) = enumValues<T>().find { it.coreName == coreName }
