//! Checking a summary against limits.

use framescore::internal::Evidence;
use framescore::{Error, Limits};

use crate::error::Result;
use crate::summary::NativeInterval;
use crate::{duration, unsigned};

#[derive(uniffi::Record)]
pub struct NativeLimits {
    pub min_quality: Option<f32>,
    pub max_blank: Option<i64>,
    pub max_still: Option<i64>,
    pub max_poor: Option<i64>,
    pub min_fps: Option<f64>,
    pub max_frozen: Option<i64>,
    pub min_height: Option<i32>,
}

#[derive(uniffi::Record)]
pub struct NativeViolation {
    pub limit: Option<String>,
    pub intervals: Vec<NativeInterval>,
    pub message: String,
}

/// `evidence` is a summary's.
#[uniffi::export]
pub fn check_limits(evidence: &str, given: NativeLimits) -> Result<Vec<NativeViolation>> {
    let evidence: Evidence =
        serde_json::from_str(evidence).map_err(|cause| Error::Internal(cause.to_string()))?;
    let time = |limit: Option<i64>| limit.map(|nanos| duration("a limit", nanos)).transpose();
    let mut limits = Limits::default();
    (limits.min_quality, limits.min_fps) = (given.min_quality, given.min_fps);
    (limits.max_blank, limits.max_still) = (time(given.max_blank)?, time(given.max_still)?);
    (limits.max_poor, limits.max_frozen) = (time(given.max_poor)?, time(given.max_frozen)?);
    limits.min_height = given.min_height.map(|height| unsigned("`min_height`", height)).transpose()?;
    let violations = evidence.check(&limits).into_iter().map(|violation| NativeViolation {
        limit: violation.limit.map(Into::into),
        message: violation.to_string(),
        intervals: violation.intervals.into_iter().map(Into::into).collect(),
    });
    Ok(violations.collect())
}
