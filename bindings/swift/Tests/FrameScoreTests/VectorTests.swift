import Foundation
import FrameScore
import XCTest

/// The cases that Rust and Kotlin check too. See `testkit/src/bin/vectors.rs`.
final class VectorTests: XCTestCase {
    private let formats: [PixelFormat] = [
        .rgba, .bgra, .rgb, .gray, .gray16, .grayF32, .nv12, .nv21, .i420, .p010,
    ]
    private let kinds: [Defect] = [.blur, .noise, .compression, .underexposure, .overexposure]

    private struct Vector: Decodable {
        struct Plane: Decodable {
            let file: String
            let rowStride, pixelStride: Int
        }

        struct Grid: Decodable {
            let columns, rows: Int
            let soft, glare, broken: [Float]
        }

        struct Expected: Decodable {
            let quality, change: Float?
            let defects, areas: [String: Float]?
            let tiles: Grid?
            let flags: [String]
            let values: [Float]?
            let shape: [Int]?
        }

        let name, format, matrix, range, transfer: String
        let model: String?
        let width, height, rotation: Int
        let planes: [Plane]
        let crop, display: [Int]?
        let ignore: [[Float]]
        let region: [Float]?
        let mirror, tiles: Bool
        let expected: Expected
    }

    func testEveryVectorScoresAsInRust() throws {
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        let vectors = try decoder.decode([Vector].self, from: Data(contentsOf: fixture("vectors.json")))
        XCTAssertEqual(Set(try vectors.map { try named($0.format, of: formats) }), Set(formats))
        for vector in vectors {
            var options = Options(model: try vector.model.map { try .file(fixture($0)) } ?? .embedded)
            options.display = vector.display.map { Size(width: $0[0], height: $0[1]) }
            (options.ignore, options.tiles) = (vector.ignore.map(region), vector.tiles)
            let scorer = try FrameScorer(options)
            var values = [Float](repeating: .nan, count: scorer.info.valueCount)
            let score = try withFrame(of: vector) { try scorer.score($0, values: &values) }
            let (expected, name) = (vector.expected, vector.name)
            let defects = score.defects.map { found in kinds.compactMap { found[$0] } } ?? []
            assertNear(
                defects, kinds.compactMap { expected.defects?[$0.rawValue] }, within: 1e-5, name)
            assertNear(
                score.quality.map { [$0] } ?? [], expected.quality.map { [$0] } ?? [], within: 1e-5, name)
            assertNear(values, expected.values ?? [], within: 1e-5, name)
            XCTAssertEqual(score.values, values.count > 256 ? [] : values, name)
            XCTAssertEqual(score.shape, expected.shape ?? [], name)
            XCTAssertEqual(score.change, expected.change, name)
            XCTAssertEqual(score.isBlank, expected.flags.contains("blank"), name)
            XCTAssertEqual(score.isUnchanged, expected.flags.contains("unchanged"), name)
            assertAreas(of: score, are: expected, name)
        }
    }

    private func assertAreas(of score: Score, are expected: Vector.Expected, _ name: String) {
        let shares = score.areas.map { [$0.soft, $0.glare, $0.broken] } ?? []
        assertNear(
            shares, ["soft", "glare", "broken"].compactMap { expected.areas?[$0] }, within: 1e-5, name)
        XCTAssertEqual(score.tiles?.columns, expected.tiles?.columns, name)
        XCTAssertEqual(score.tiles?.rows, expected.tiles?.rows, name)
        let tiles = score.tiles?.areas ?? []
        assertNear(tiles.map(\.soft), expected.tiles?.soft ?? [], within: 1e-5, name)
        assertNear(tiles.map(\.glare), expected.tiles?.glare ?? [], within: 1e-5, name)
        assertNear(tiles.map(\.broken), expected.tiles?.broken ?? [], within: 1e-5, name)
    }

    private func region(_ numbers: [Float]) -> Region {
        Region(x: numbers[0], y: numbers[1], width: numbers[2], height: numbers[3])
    }

    private func named<Value: Choice>(_ name: String, of choices: [Value]) throws -> Value {
        try XCTUnwrap(choices.first { $0.rawValue.lowercased() == name.lowercased() })
    }

    private func withFrame(of vector: Vector, _ body: (Frame) throws -> Score) throws -> Score {
        let files = try vector.planes.map { try NSData(contentsOf: fixture($0.file), options: []) }
        let planes = zip(files, vector.planes).map { file, plane in
            Frame.Plane(
                .init(start: file.bytes, count: file.length), rowStride: plane.rowStride,
                pixelStride: plane.pixelStride)
        }
        var frame = try Frame(
            planes: planes, format: named(vector.format, of: formats), width: vector.width,
            height: vector.height)
        frame.colorSpace = try ColorSpace(
            matrix: named(vector.matrix, of: [.bt601, .bt709, .bt2020]),
            range: XCTUnwrap(.init(rawValue: vector.range.lowercased())),
            transfer: named(vector.transfer, of: [.sdr, .hlg, .pq]))
        frame.crop = vector.crop.map { Rect(x: $0[0], y: $0[1], width: $0[2], height: $0[3]) }
        frame.region = vector.region.map(region)
        frame.rotation = try XCTUnwrap(Rotation(rawValue: vector.rotation))
        frame.mirror = vector.mirror
        return try withExtendedLifetime(files) { try body(frame) }
    }
}
