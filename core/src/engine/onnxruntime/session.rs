//! A loaded model, and the same with its inputs and outputs bound once.

use std::ffi::CStr;
use std::path::Path;
use std::{ptr, slice};

use ort::ep::{self, ExecutionProvider};
use ort::logging::LogLevel;
use ort::memory::Allocator;
use ort::session::builder::{AutoDevicePolicy, SessionBuilder};
use ort::session::{IoBinding, Session as OrtSession};
use ort::value::{DynTensor, Outlet, TensorElementType as Type};
use ort::{AsPointer, ErrorCode};

use super::coreml;
use super::environment::Runtime;
use super::interrupt::Interrupt;
use crate::engine::source::{EMBEDDED, Source};
use crate::engine::{Accelerator, Element, Engine, Graph, Model, Session, TensorInfo};
use crate::system::memory::release_to_system;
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
        let load = |cache: Option<&Path>| load(runtime, model, threads, accelerator, cache);
        #[cfg(target_vendor = "apple")]
        let inner = match super::coreml_cache::folder().filter(|_| accelerator == Accelerator::CoreMl) {
            Some(cache) => super::coreml_cache::cached(&cache, model, &runtime.version, load),
            None => load(None),
        }?;
        #[cfg(not(target_vendor = "apple"))]
        let inner = load(None)?;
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

    fn engine(&self) -> (Engine, String) {
        (Engine::OnnxRuntime, self.runtime.version.clone())
    }

    fn bind(self: Box<Self>, shapes: &[Vec<usize>], outputs: &[TensorInfo]) -> Result<Box<dyn Session>> {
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
            outputs: outputs
                .iter()
                .map(|info| Output { info: info.clone(), bytes: 0, address: None })
                .collect(),
            session: self.inner,
            interrupt: self.interrupt,
        }))
    }
}

struct Bound {
    binding: IoBinding,
    inputs: Vec<DynTensor>,
    outputs: Vec<Output>,
    session: OrtSession,
    interrupt: Interrupt,
}

struct Output {
    info: TensorInfo,
    bytes: usize,
    /// Known from the first frame on. The runtime fails a run whose output would not fit there.
    address: Option<usize>,
}

impl Session for Bound {
    fn input(&mut self, index: usize) -> &mut [u8] {
        let tensor = &mut self.inputs[index];
        let len = tensor.size().unwrap_or(0);
        // SAFETY: the tensor owns `len` bytes in CPU memory, and no run can read them while `self` is borrowed.
        unsafe { slice::from_raw_parts_mut(tensor.data_ptr_mut().cast(), len) }
    }

    fn warm_up(&mut self) -> Result<Vec<Vec<usize>>> {
        for Output { info, .. } in &self.outputs {
            self.binding
                .bind_output_to_device(&info.name, self.session.allocator().memory_info())
                .map_err(cannot_bind)?;
        }
        let found: Vec<(Type, Vec<usize>)> = self.interrupt.watch(|options| {
            let values = self.session.run_binding_with_options(&self.binding, options)?;
            let values = self.outputs.iter().map(|output| &values[output.info.name.as_str()]);
            Ok(values
                .map(|value| (*value.data_type(), value.shape().iter().map(|&dim| dim as usize).collect()))
                .collect())
        })?;
        self.binding.clear_outputs();
        for (output, (element, shape)) in self.outputs.iter_mut().zip(&found) {
            if shape.contains(&0) {
                return Err(Error::Inference(format!(
                    "its output has the empty shape {shape:?}; it must have a fixed size"
                )));
            }
            let tensor = DynTensor::new(&Allocator::default(), *element, &shape[..]).map_err(cannot_bind)?;
            output.bytes = tensor.size().unwrap_or(0);
            self.binding.bind_output(&output.info.name, tensor).map_err(cannot_bind)?;
        }
        Ok(found.into_iter().map(|(_, shape)| shape).collect())
    }

    fn run(&mut self) -> Result<()> {
        self.interrupt.watch(|options| {
            // `ort` fetches the outputs after every run, which makes an aligned allocation. glibc does not
            // reuse those well, so memory creeps. Only the first run asks where the outputs are.
            if self.outputs.iter().all(|output| output.address.is_some()) {
                // SAFETY: all three objects are alive, and `&mut self` keeps other runs off the binding.
                return unsafe {
                    let status = (ort::api().RunWithBinding)(
                        self.session.ptr().cast_mut(),
                        options.ptr(),
                        self.binding.ptr(),
                    );
                    ort::Error::result_from_status(status)
                };
            }
            let values = self.session.run_binding_with_options(&self.binding, options)?;
            for output in &mut self.outputs {
                let tensor =
                    values[output.info.name.as_str()].view().downcast::<ort::value::DynTensorValueType>()?;
                if tensor.size() != Some(output.bytes) {
                    return Err(ort::Error::new(
                        "the output changed its size; it must be the same for every frame",
                    ));
                }
                output.address = Some(tensor.data_ptr().expose_provenance());
            }
            Ok(())
        })
    }

    fn output(&self, index: usize) -> (Element, &[u8]) {
        let Output { info, bytes, address } = &self.outputs[index];
        // SAFETY: the binding keeps its outputs alive, and unchanged until the next run, which needs `&mut self`.
        let raw =
            address.map(|data| unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(data), *bytes) });
        (info.element, raw.unwrap_or_default())
    }

    fn tensor_bytes(&self) -> u64 {
        let outputs = self.outputs.iter().map(|output| output.bytes);
        self.inputs.iter().filter_map(DynTensor::size).chain(outputs).sum::<usize>() as u64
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

/// `cache` is the folder for what Core ML compiles.
fn load(
    runtime: &Runtime,
    model: &Model,
    threads: usize,
    accelerator: Accelerator,
    cache: Option<&Path>,
) -> Result<OrtSession> {
    let core_ml = coreml::Settings { cache, as_program: model.is_embedded() };
    let mut builder = configure(runtime, threads, accelerator, core_ml)
        .map_err(|cause| Error::Runtime(format!("ONNX Runtime cannot use {accelerator} here: {cause}")))?;
    let inner = match &model.0 {
        Source::Embedded => builder.commit_from_memory(EMBEDDED),
        Source::Bytes(bytes) => builder.commit_from_memory(bytes),
        Source::Path(path) => builder.commit_from_file(path),
    };
    inner.map_err(|cause| {
        let remedy = match cause.code() {
            ErrorCode::InvalidProtobuf => "it is damaged, cut short or not ONNX, so export or copy it again",
            _ => "check that it is whole, and export it with standard ONNX operators (opset 17 is safe)",
        };
        Error::Model(format!(
            "cannot load {:?}: {}; {remedy}",
            model,
            cause.message().trim_end_matches(['.', '\n'])
        ))
    })
}

#[cfg_attr(not(target_vendor = "apple"), expect(unused_variables))]
fn configure(
    runtime: &Runtime,
    threads: usize,
    accelerator: Accelerator,
    core_ml: coreml::Settings,
) -> ort::Result<SessionBuilder> {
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
        Accelerator::CoreMl => core_ml.provider().register(&mut builder)?,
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
