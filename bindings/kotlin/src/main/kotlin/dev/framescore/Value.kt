package dev.framescore

import java.lang.reflect.Modifier

/**
 * A result or a set of options, which compares and prints by its properties. Unlike a data class it has no `copy` and
 * no components, so it can gain a property.
 */
public abstract class Value internal constructor() {
    // By reflection, so that a new property cannot be forgotten. proguard.txt keeps the fields.
    private fun properties() = javaClass.declaredFields
        .filterNot { Modifier.isStatic(it.modifiers) || Modifier.isTransient(it.modifiers) }
        .associate { it.name to it.apply { isAccessible = true }.get(this) }

    override fun equals(other: Any?): Boolean =
        this === other || (other is Value && javaClass == other.javaClass && properties() == other.properties())

    override fun hashCode(): Int = properties().hashCode()

    override fun toString(): String = properties().entries.joinToString(", ", "${javaClass.simpleName}(", ")")
}

/** One of a set that can grow. Unlike an enum, it can hold a value that has no constant. */
public abstract class Named internal constructor(public val name: String) {
    override fun equals(other: Any?): Boolean = other is Named && javaClass == other.javaClass && name == other.name

    override fun hashCode(): Int = name.hashCode()

    override fun toString(): String = name
}
