internal import FrameScoreBridge

extension Submitted {
    init(code: Int64) {
        switch code {
        case 0...: self = .accepted(sequence: Int(code))
        case -2: self = .dropped(.rateCap)
        case -3: self = .dropped(.overlap)
        case -4: self = .dropped(.paused)
        default: self = .dropped(.busy)
        }
    }
}

extension Score {
    init(_ native: NativeScore, shape: [Int]) {
        let defects = native.defects.map {
            Defects(
                blur: $0.blur, noise: $0.noise, compression: $0.compression, underexposure: $0.underexposure,
                overexposure: $0.overexposure)
        }
        self.init(
            sequence: Int(native.sequence), timestamp: seconds(native.timestamp), quality: native.quality,
            defects: defects, mainDefect: native.mainDefect.map(Defect.init(_:)), change: native.change,
            isBlank: native.blank, isUnchanged: native.unchanged, values: native.values, shape: shape)
    }
}

extension Listeners.Event {
    init(_ native: NativeEvent, shape: [Int]) {
        switch native {
        case .scored(let score):
            self = .scored(Score(score, shape: shape))
        case .failed(let sequence, let timestamp, let fault):
            self = .failed(
                Failure(sequence: Int(sequence), timestamp: seconds(timestamp), error: .init(fault)))
        case .happened(let moment):
            self = .happened(Moment(moment))
        }
    }
}

extension Stats {
    init(_ native: NativeStats) {
        submitted = Int(native.submitted)
        scored = Int(native.scored)
        dropped = Int(native.dropped)
        failed = Int(native.failed)
        inFlight = Int(native.inFlight)
        inferences = Int(native.inferences)
        overwritten = Int(native.overwritten)
        drops = Drops(
            replaced: Int(native.droppedReplaced), busy: Int(native.droppedBusy),
            rateCap: Int(native.droppedRateCap), overlap: Int(native.droppedOverlap),
            paused: Int(native.droppedPaused), closed: Int(native.droppedClosed))
        submit = Self.percentiles(native.submit)
        inference = Self.percentiles(native.inference)
        latency = Self.percentiles(native.latency)
        backOff = BackOff(
            maxFPS: native.maxFps, effectiveFPS: native.effectiveFps,
            device: DeviceState(thermal: .init(native.thermal), isLowPower: native.lowPower),
            isPaused: native.paused)
    }

    private static func percentiles(_ times: NativePercentiles) -> Percentiles {
        Percentiles(
            p50: seconds(times.p50), p90: seconds(times.p90), p99: seconds(times.p99), max: seconds(times.max)
        )
    }
}

extension ModelInfo {
    init(_ native: NativeInfo) {
        self.init(
            version: native.modelVersion, runtimeVersion: native.runtimeVersion,
            settings: native.settings.map(ModelSettings.init(_:)), shape: native.shape.map(Int.init),
            referenceChecked: native.referenceChecked, warnings: native.warnings,
            memory: Memory(
                model: Int(native.modelBytes), working: Int(native.workingBytes),
                buffers: Int(native.bufferBytes)))
    }
}

extension Provider {
    init(_ native: NativeProvider) {
        self.init(requested: .init(native.requested), active: .init(native.active), fallback: native.fallback)
    }
}
