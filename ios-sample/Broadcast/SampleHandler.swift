import FrameScore
import ReplayKit

/// Scores the screen. A real recorder would also hand each buffer to its encoder, unchanged.
final class SampleHandler: RPBroadcastSampleHandler {
    // ReplayKit does not promise one thread for all of its calls.
    private let lock = NSLock()
    private var current: Broadcast?
    private var broadcast: Broadcast? { lock.withLock { current } }

    override func broadcastStarted(withSetupInfo setupInfo: [String: NSObject]?) {
        do {
            let started = try Broadcast(statusFile: AppGroup.statusFile())
            lock.withLock { current = started }
        } catch {
            fail(error)
        }
    }

    override func processSampleBuffer(
        _ sampleBuffer: CMSampleBuffer, with sampleBufferType: RPSampleBufferType
    ) {
        do {
            try broadcast?.tap.append(sampleBuffer)
        } catch {
            fail(error)
        }
    }

    override func broadcastPaused() {
        broadcast?.tap.pause()
    }

    override func broadcastResumed() {
        broadcast?.tap.resume()
    }

    override func broadcastFinished() {
        broadcast?.finish()
    }

    /// The system's alert shows the failure reason.
    private func fail(_ error: any Error) {
        broadcast?.finish()
        let reason = [NSLocalizedFailureReasonErrorKey: error.localizedDescription]
        finishBroadcastWithError(NSError(domain: "framescore", code: 1, userInfo: reason))
    }
}
