import Foundation
import FrameScore
import XCTest

/// Asserts that `body` throws the given kind of error, with `text` in its message.
func assertThrows<T>(
    _ kind: (String) -> FrameScoreError, containing text: String, file: StaticString = #filePath,
    line: UInt = #line, _ body: () throws -> T
) {
    XCTAssertThrowsError(try body(), file: file, line: line) { error in
        let message = error.localizedDescription
        XCTAssertEqual(error as? FrameScoreError, kind(message), file: file, line: line)
        XCTAssert(message.contains(text), message, file: file, line: line)
    }
}

func assertClosed<T>(file: StaticString = #filePath, line: UInt = #line, _ body: () throws -> T) {
    assertThrows({ _ in .closed }, containing: "open a new one", file: file, line: line, body)
}

func assertNear(
    _ found: [Float], _ expected: [Float], within accuracy: Float, _ label: String = "",
    file: StaticString = #filePath, line: UInt = #line
) {
    XCTAssertEqual(found.count, expected.count, label, file: file, line: line)
    let wrong = zip(found, expected).first { !(abs($0 - $1) <= accuracy) }
    XCTAssertNil(wrong, "\(label): found and expected", file: file, line: line)
}

/// Waits for another thread to bring something about. The limit only turns a hang into a failure.
func eventually(file: StaticString = #filePath, line: UInt = #line, _ holds: () throws -> Bool) async throws {
    for _ in 0..<60_000 {
        if try holds() { return }
        try await Task.sleep(nanoseconds: 1_000_000)
    }
    XCTFail("it never came about", file: file, line: line)
}

extension AsyncStream {
    func all() async -> [Element] {
        await reduce(into: []) { $0.append($1) }
    }
}

extension FrameStream {
    /// Submits a frame and waits until it has been scored or has failed, so that none is replaced.
    func feed(_ frame: Frame) async throws {
        try submit(frame)
        try await eventually { stats.inFlight == 0 }
    }
}
