package dev.framescore.internal

/** The constant of the same name in an enum on the other side. A test checks that every one has its namesake. */
internal inline fun <reified T : Enum<T>> Enum<*>.namesake(): T = enumValueOf(name)
