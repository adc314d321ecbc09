//! A loaded model, and the same with its inputs and output bound once.

use std::ffi::CStr;
use std::{ptr, slice};

use ort::ep::{self, ExecutionProvider};
use ort::logging::LogLevel;
use ort::memory::Allocator;
use ort::session::builder::{AutoDevicePolicy, SessionBuilder};
use ort::session::{IoBinding, Session as OrtSession};
use ort::value::{DynTensor, Outlet, TensorElementType as Type};
use ort::{AsPointer, ErrorCode};

use super::environment::Runtime;
use super::interrupt::Interrupt;
use crate::engine::source::{EMBEDDED, Source};
use crate::engine::{Accelerator, Element, Graph, Model, Session, TensorInfo};
use crate::memory::{page_out, release_to_system};
use crate::{Error, Result};

const ELEMENTS: [(Type, Element); 12] = [
    (Type::Float32, Element::Float32),
    (Type::Float16, Element::Float16),
    (Type::Float64, Element::Float64),
    (Type::Uint8, Element::Uint8),
    (Type::Int8, Element::Int8),
    (Type::Uint16, Element::Uint16),
    (Type::Int16, Element::Int16),
    (Type::Uint32, Element::Uint32),
    (Type::Int32, Element::Int32),
    (Type::Uint64, Element::Uint64),
    (Type::Int64, Element::Int64),
    (Type::Bool, Element::Bool),
];

pub(super) struct Unbound {
    inner: OrtSession,
    runtime: &'static Runtime,
    interrupt: Interrupt,
}

impl Unbound {
    pub fn open(
        runtime: &'static Runtime,
        model: &Model,
        threads: usize,
        accelerator: Accelerator,
        interrupt: Interrupt,
    ) -> Result<Self> {
        let mut builder = configure(runtime, threads, accelerator).map_err(|cause| {
            Error::Runtime(format!("ONNX Runtime cannot use {accelerator} here: {cause}"))
        })?;
        let inner = match &model.0 {
            Source::Embedded => builder.commit_from_memory(EMBEDDED).inspect(|_| page_out(EMBEDDED)),
            Source::Bytes(bytes) => builder.commit_from_memory(bytes),
            Source::Path(path) => builder.commit_from_file(path),
        };
        let inner = inner.map_err(|cause| {
            let remedy = match cause.code() {
                ErrorCode::InvalidProtobuf => {
                    "it is damaged, cut short or not ONNX, so export or copy it again"
                }
                _ => "check that it is whole, and export it with standard ONNX operators (opset 17 is safe)",
            };
            Error::Model(format!(
                "cannot load {:?}: {}; {remedy}",
                model,
                cause.message().trim_end_matches(['.', '\n'])
            ))
        })?;
        if accelerator != Accelerator::Cpu && !is_accelerated(&inner) {
            return Err(Error::Runtime(format!("{accelerator} supports none of the model's operators")));
        }
        // What parsing left behind would otherwise add to the peak of the first run.
        release_to_system();
        Ok(Self { inner, runtime, interrupt })
    }
}

impl Graph for Unbound {
    fn inputs(&self) -> Vec<TensorInfo> {
        self.inner.inputs().iter().map(tensor_info).collect()
    }

    fn outputs(&self) -> Vec<TensorInfo> {
        self.inner.outputs().iter().map(tensor_info).collect()
    }

    fn metadata(&self, key: &str) -> Option<String> {
        self.inner.metadata().ok()?.custom(key)
    }

    fn engine_version(&self) -> String {
        self.runtime.version.clone()
    }

    fn bind(self: Box<Self>, shapes: &[Vec<usize>], output: &TensorInfo) -> Result<Box<dyn Session>> {
        let bind = || {
            let mut binding = self.inner.create_binding()?;
            let mut inputs = Vec::new();
            for (input, shape) in self.inner.inputs().iter().zip(shapes) {
                let element = input.dtype().tensor_type().unwrap_or(Type::Float32);
                let tensor = DynTensor::new(&Allocator::default(), element, &shape[..])?;
                binding.bind_input(input.name(), &tensor)?;
                inputs.push(tensor);
            }
            Ok((binding, inputs))
        };
        let (binding, inputs) = bind().map_err(cannot_bind)?;
        Ok(Box::new(Bound {
            binding,
            inputs,
            output: output.clone(),
            output_bytes: 0,
            output_address: None,
            session: self.inner,
            interrupt: self.interrupt,
        }))
    }
}

struct Bound {
    binding: IoBinding,
    inputs: Vec<DynTensor>,
    output: TensorInfo,
    output_bytes: usize,
    /// Known from the first frame on. The runtime fails a run whose output would not fit there.
    output_address: Option<usize>,
    session: OrtSession,
    interrupt: Interrupt,
}

impl Session for Bound {
    fn input(&mut self, index: usize) -> &mut [u8] {
        let tensor = &mut self.inputs[index];
        let len = tensor.size().unwrap_or(0);
        // SAFETY: the tensor owns `len` bytes in CPU memory, and no run can read them while `self` is borrowed.
        unsafe { slice::from_raw_parts_mut(tensor.data_ptr_mut().cast(), len) }
    }

    fn warm_up(&mut self) -> Result<Vec<usize>> {
        let name = self.output.name.as_str();
        self.binding
            .bind_output_to_device(name, self.session.allocator().memory_info())
            .map_err(cannot_bind)?;
        let (element, shape) = self.interrupt.watch(|options| {
            let outputs = self.session.run_binding_with_options(&self.binding, options)?;
            Ok((
                *outputs[0].data_type(),
                outputs[0].shape().iter().map(|&dim| dim as usize).collect::<Vec<_>>(),
            ))
        })?;
        if shape.contains(&0) {
            return Err(Error::Inference(format!(
                "its output has the empty shape {shape:?}; it must have a fixed size"
            )));
        }
        self.binding.clear_outputs();
        let tensor = DynTensor::new(&Allocator::default(), element, &shape[..]).map_err(cannot_bind)?;
        self.output_bytes = tensor.size().unwrap_or(0);
        self.binding.bind_output(name, tensor).map_err(cannot_bind)?;
        Ok(shape)
    }

    fn run(&mut self) -> Result<(Element, &[u8])> {
        let data = self.interrupt.watch(|options| {
            // `ort` fetches the outputs after every run, which makes an aligned allocation. glibc does not
            // reuse those well, so memory creeps. Only the first run asks where the output is.
            if let Some(data) = self.output_address {
                // SAFETY: all three objects are alive, and `&mut self` keeps other runs off the binding.
                unsafe {
                    let status = (ort::api().RunWithBinding)(
                        self.session.ptr().cast_mut(),
                        options.ptr(),
                        self.binding.ptr(),
                    );
                    ort::Error::result_from_status(status)?;
                }
                return Ok(data);
            }
            let outputs = self.session.run_binding_with_options(&self.binding, options)?;
            let tensor = outputs[0].view().downcast::<ort::value::DynTensorValueType>()?;
            if tensor.size() != Some(self.output_bytes) {
                return Err(ort::Error::new(
                    "the output changed its size; it must be the same for every frame",
                ));
            }
            Ok(tensor.data_ptr().expose_provenance())
        })?;
        self.output_address = Some(data);
        // SAFETY: the binding keeps its output alive, and unchanged until the next run, which needs `self`.
        Ok((self.output.element, unsafe {
            slice::from_raw_parts(ptr::with_exposed_provenance(data), self.output_bytes)
        }))
    }

    fn tensor_bytes(&self) -> u64 {
        (self.inputs.iter().filter_map(DynTensor::size).sum::<usize>() + self.output_bytes) as u64
    }

    /// The most that the session's arena has had in use.
    fn working_bytes(&self) -> u64 {
        let Ok(arena) = Allocator::new(&self.session, self.session.allocator().memory_info().to_owned())
        else {
            return 0;
        };
        let (api, mut stats) = (ort::api(), ptr::null_mut());
        // SAFETY: on success `stats` is ours to release, and the value is a C string that lives as long.
        unsafe {
            if ort::Error::result_from_status((api.AllocatorGetStats)(arena.ptr(), &raw mut stats)).is_err() {
                return 0;
            }
            let value = (api.GetKeyValue)(stats, c"MaxInUse".as_ptr());
            let bytes = value.as_ref().and_then(|_| CStr::from_ptr(value).to_str().ok()?.parse().ok());
            (api.ReleaseKeyValuePairs)(stats);
            bytes.unwrap_or(0)
        }
    }
}

fn configure(runtime: &Runtime, threads: usize, accelerator: Accelerator) -> ort::Result<SessionBuilder> {
    let mut builder = OrtSession::builder(&runtime.environment)?
        .with_log_level(LogLevel::Warning)?
        .with_auto_device(AutoDevicePolicy::PreferCPU)?
        .with_intra_threads(threads)?
        .with_inter_threads(1)?
        .with_intra_op_spinning(false)?
        .with_inter_op_spinning(false)?
        // A memory pattern would take a second block on the second run. Without it the arena is complete
        // after the first.
        .with_memory_pattern(false)?;
    ep::CPU::default().with_arena_allocator(true).register(&mut builder)?;
    match accelerator {
        Accelerator::Cpu => return Ok(builder),
        Accelerator::Xnnpack => ep::XNNPACK::default().register(&mut builder)?,
        #[cfg(target_os = "android")]
        Accelerator::Nnapi => ep::NNAPI::default().register(&mut builder)?,
        #[cfg(target_vendor = "apple")]
        Accelerator::CoreMl => ep::CoreML::default().register(&mut builder)?,
        _ => return Err(ort::Error::new("this platform does not have it")),
    }
    Ok(builder.with_config_entry("session.record_ep_graph_assignment_info", "1")?)
}

/// Whether any operator went to a provider other than the CPU's. One that takes none does so silently.
fn is_accelerated(session: &OrtSession) -> bool {
    let (api, mut parts, mut count) = (ort::api(), ptr::null(), 0);
    // SAFETY: the list, its `count` entries and their names belong to the session, which is borrowed.
    unsafe {
        let listed = (api.Session_GetEpGraphAssignmentInfo)(session.ptr(), &raw mut parts, &raw mut count);
        ort::Error::result_from_status(listed).is_ok()
            && (0..count).any(|i| {
                let mut name = ptr::null();
                ort::Error::result_from_status((api.EpAssignedSubgraph_GetEpName)(
                    *parts.add(i),
                    &raw mut name,
                ))
                .is_ok()
                    && CStr::from_ptr(name).to_bytes() != ep::CPU::NAME.as_bytes()
            })
    }
}

fn tensor_info(outlet: &Outlet) -> TensorInfo {
    let known = ELEMENTS.iter().find(|(ty, _)| Some(*ty) == outlet.dtype().tensor_type());
    let dims = outlet.dtype().tensor_shape().into_iter().flat_map(|shape| shape.iter());
    TensorInfo {
        name: outlet.name().to_owned(),
        element: known.map_or(Element::Unsupported, |&(_, element)| element),
        shape: dims.map(|&dim| usize::try_from(dim).ok()).collect(),
    }
}

fn cannot_bind(cause: ort::Error) -> Error {
    Error::Model(format!("cannot allocate the model's input and output: {cause}; use a smaller input size"))
}
