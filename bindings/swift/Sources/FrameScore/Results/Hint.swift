/// Why a ``Shutter`` waits.
public struct Hint: Choice, RawRepresentable {
    /// The app has found no subject, and said so with ``Region/empty``.
    public static let noSubject = Self(rawValue: "no_subject")
    /// The subject needs more light, or is against it.
    public static let tooDark = Self(rawValue: "too_dark")
    /// The subject is washed out.
    public static let tooBright = Self(rawValue: "too_bright")
    /// The camera or the subject moves.
    public static let holdStill = Self(rawValue: "hold_still")
    /// The light keeps changing, or bands of it roll over the picture.
    public static let flicker = Self(rawValue: "flicker")
    /// A reflection hides a part of the subject.
    public static let glare = Self(rawValue: "glare")
    /// The subject is soft, in whole or in part, or there is nothing to focus on.
    public static let outOfFocus = Self(rawValue: "out_of_focus")

    public let rawValue: String
    public init(rawValue: String) { self.rawValue = rawValue }
}
