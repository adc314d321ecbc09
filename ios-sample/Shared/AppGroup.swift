import Foundation

/// The folder that the app and its extension share.
enum AppGroup {
    struct Missing: LocalizedError {
        var errorDescription: String? {
            "The app group is missing. Set DEVELOPMENT_TEAM and SAMPLE_BUNDLE_ID in project.yml."
        }
    }

    static func statusFile() throws -> URL {
        guard let group = Bundle.main.object(forInfoDictionaryKey: "SampleAppGroup") as? String,
            let folder = FileManager.default.containerURL(forSecurityApplicationGroupIdentifier: group)
        else { throw Missing() }
        return folder.appendingPathComponent("broadcast.json")
    }
}
