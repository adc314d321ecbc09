import FrameScore
import SwiftUI

/// The camera's picture with its live quality. The camera and the stream are open only while it shows.
struct CameraScreen: View {
    @State private var camera: Camera?
    @State private var readout = Readout()
    @State private var smoothness = Smoothness(nil)
    @State private var problem: String?

    var body: some View {
        List {
            if let problem { Text(problem).foregroundColor(.red) }
            if let camera { CameraPreview(session: camera.session).frame(height: 280) }
            SmoothnessRows(smoothness: smoothness)
            ReadoutRows(readout: readout)
        }
        .task { await showScores() }
        .task { await plotMemory() }
    }

    private func showScores() async {
        do {
            let opened = try await Camera.open()
            (camera, problem) = (opened, nil)
            // This loop ends when the stream closes.
            let events = opened.stream.motion()
            Task {
                for await _ in events { smoothness = Smoothness(opened.stream.summary.motion) }
            }
            for await _ in opened.stream.scores(buffering: 1) {
                readout.update(from: opened.stream)
            }
            opened.close()
            if camera === opened { camera = nil }
        } catch {
            problem = Task.isCancelled ? nil : error.localizedDescription
        }
    }

    private func plotMemory() async {
        while !Task.isCancelled {
            if let bytes = ProcessMemory.footprint { readout.addMemoryReading(bytes) }
            try? await Task.sleep(nanoseconds: 1_000_000_000)
        }
    }
}
