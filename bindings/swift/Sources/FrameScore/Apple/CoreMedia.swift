#if canImport(CoreMedia)
import CoreMedia
import Foundation
import ImageIO

#if canImport(ReplayKit)
import ReplayKit
#endif

extension Frame {
    /// A frame over a sample buffer's pixels, with its presentation time as the timestamp.
    ///
    /// - Parameters:
    ///   - sampleBuffer: Decoded video from a camera, ReplayKit, ScreenCaptureKit or an asset reader.
    ///   - orientation: How the buffer lies, if it does not say. ReplayKit's do, and a camera's do not.
    ///   - colorSpace: The matrix and transfer for a buffer without those attachments.
    /// - Throws: ``FrameScoreError/invalidFrame(_:)`` for a buffer without readable pixels.
    public init(
        _ sampleBuffer: CMSampleBuffer, orientation: CGImagePropertyOrientation = .up,
        colorSpace: ColorSpace = ColorSpace()
    ) throws {
        try self.init(
            sample: VideoSample(sampleBuffer), orientation: Orientation(orientation), fallback: colorSpace)
    }
}

extension FrameStreaming {
    /// Submits a sample buffer, which is locked only during this call and is not retained.
    ///
    /// `orientation` is for a buffer that does not carry one, such as a camera's.
    @discardableResult
    public func submit(
        _ sampleBuffer: CMSampleBuffer, orientation: CGImagePropertyOrientation = .up
    ) throws -> Submitted {
        try submit(Frame(sampleBuffer, orientation: orientation))
    }
}

extension RecorderTap {
    /// Offers any buffer from ReplayKit or ScreenCaptureKit. It is not changed or retained.
    ///
    /// - Returns: `nil` if the buffer was skipped: audio, an idle frame, or one outside the recording.
    @discardableResult
    public func append(_ sampleBuffer: CMSampleBuffer) throws -> Submitted? {
        try append(sample: VideoSample(sampleBuffer))
    }
}

extension VideoSample {
    fileprivate init(_ sample: CMSampleBuffer) {
        let time = CMSampleBufferGetPresentationTimeStamp(sample)
        self.init(
            buffer: CMSampleBufferGetImageBuffer(sample).map { CoreVideoBuffer(buffer: $0) },
            time: Time(value: time.value, timescale: time.timescale, isNumeric: time.isNumeric))
        #if canImport(ReplayKit)
        let turn = CMGetAttachment(
            sample, key: RPVideoSampleOrientationKey as CFString, attachmentModeOut: nil)
        replayKitOrientation = (turn as? NSNumber)?.uint32Value
        #endif
        // The value of `SCStreamFrameInfo.status`, spelt out so that apps need not link ScreenCaptureKit.
        let attachments = CMSampleBufferGetSampleAttachmentsArray(sample, createIfNecessary: false)
        screenStatus = (attachments as? [[String: Any]])?.first?["SCStreamUpdateFrameStatus"] as? Int
    }
}
#endif
