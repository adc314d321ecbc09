import AVFoundation
import SwiftUI

/// Shows what a capture session sees.
struct CameraPreview: UIViewRepresentable {
    final class PreviewView: UIView {
        override class var layerClass: AnyClass { AVCaptureVideoPreviewLayer.self }
    }

    let session: AVCaptureSession

    func makeUIView(context: Context) -> PreviewView {
        PreviewView()
    }

    func updateUIView(_ view: PreviewView, context: Context) {
        guard let layer = view.layer as? AVCaptureVideoPreviewLayer, layer.session !== session else { return }
        layer.session = session
    }
}
