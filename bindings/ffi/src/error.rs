//! The core's errors. A panic inside the core arrives as `Internal`.

use framescore::Error;

pub type Result<T> = std::result::Result<T, NativeError>;

#[derive(Debug, thiserror::Error, uniffi::Error)]
pub enum NativeError {
    #[error("{}", .fault.reason)]
    Failed { fault: NativeFault },
}

#[derive(Debug, uniffi::Enum)]
pub enum NativeFaultKind {
    InvalidFrame,
    InvalidArgument,
    Model,
    Settings,
    MemoryBudget { needed: i64, budget: i64 },
    Runtime,
    Inference,
    Closed,
    Internal,
}

/// An error as plain data, so that it can be thrown or carried in an event alike.
#[derive(Debug, uniffi::Record)]
pub struct NativeFault {
    pub kind: NativeFaultKind,
    pub reason: String,
}

impl From<Error> for NativeFault {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::InvalidFrame(_) => NativeFaultKind::InvalidFrame,
            Error::InvalidArgument(_) => NativeFaultKind::InvalidArgument,
            Error::Model(_) => NativeFaultKind::Model,
            Error::Settings(_) => NativeFaultKind::Settings,
            Error::MemoryBudget { needed, budget } => {
                NativeFaultKind::MemoryBudget { needed: needed as i64, budget: budget as i64 }
            }
            Error::Runtime(_) => NativeFaultKind::Runtime,
            Error::Inference(_) => NativeFaultKind::Inference,
            Error::Closed => NativeFaultKind::Closed,
            _ => NativeFaultKind::Internal,
        };
        Self { kind, reason: error.to_string() }
    }
}

impl From<Error> for NativeError {
    fn from(error: Error) -> Self {
        Self::Failed { fault: error.into() }
    }
}
