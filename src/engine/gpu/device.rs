//! The one device that a process or worker shares, and what has gone wrong with it.

use super::kernels::Kernel;
use crate::engine::NO_ADAPTER;
use crate::error::{Error, Result};
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;
use wgpu::{BindingType, BufferBindingType, BufferUsages};

/// The room for one dispatch's `Op`: the alignment that every device allows.
pub const OP_BYTES: usize = 256;

const UNPOISONED: &str = "nothing panics while it holds this";

static CONNECTION: Mutex<Option<Result<Arc<Gpu>>>> = Mutex::new(None);

pub struct Gpu {
    pub name: String,
    /// Whether a CPU stands in for the GPU.
    pub software: bool,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) layout: wgpu::BindGroupLayout,
    pipelines: Mutex<HashMap<Kernel, wgpu::ComputePipeline>>,
    faults: Arc<Faults>,
}

/// Nothing that the device gives after either is trusted.
#[derive(Default)]
struct Faults {
    lost: AtomicBool,
    first_error: OnceLock<String>,
}

impl Gpu {
    /// Finds a device, unless there is a sound one already. A browser must wait for this before
    /// it starts a run; elsewhere [`Self::current`] does.
    pub async fn connect() -> Result<Arc<Self>> {
        if let Some(Ok(gpu)) = Self::connection().as_ref()
            && gpu.check().is_ok()
        {
            return Ok(Arc::clone(gpu));
        }
        let found = Self::open().await.map(Arc::new);
        Self::connection().insert(found).clone()
    }

    pub fn current() -> Result<Arc<Self>> {
        #[cfg(target_arch = "wasm32")]
        return Self::connection().clone().unwrap_or(Err(Error::gpu(NO_ADAPTER)));
        #[cfg(not(target_arch = "wasm32"))]
        {
            // So that a study's threads open one device between them.
            static CONNECTING: Mutex<()> = Mutex::new(());
            let _alone = CONNECTING.lock();
            pollster::block_on(Self::connect())
        }
    }

    fn connection() -> std::sync::MutexGuard<'static, Option<Result<Arc<Self>>>> {
        CONNECTION.lock().expect(UNPOISONED)
    }

    async fn open() -> Result<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let wanted = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = instance.request_adapter(&wanted).await;
        let adapter = adapter.map_err(|_| Error::gpu(NO_ADAPTER))?;
        // The defaults include limits for graphics, which some devices that can compute do not meet.
        let required_limits = adapter.limits();
        let wanted = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = (adapter.request_device(&wanted).await)
            .map_err(|cause| Error::gpu(format!("the adapter gave no device ({cause})")))?;

        let faults = Arc::new(Faults::default());
        let (on_loss, on_error) = (Arc::clone(&faults), Arc::clone(&faults));
        device.set_device_lost_callback(move |_, _| on_loss.lost.store(true, Ordering::Relaxed));
        device.on_uncaptured_error(Arc::new(move |error| {
            _ = on_error.first_error.set(match error {
                wgpu::Error::OutOfMemory { .. } => "the device ran out of memory".into(),
                other => format!("the device refused some work ({other})"),
            });
        }));
        let (info, layout) = (adapter.get_info(), bindings(&device));
        let software = info.device_type == wgpu::DeviceType::Cpu;
        let pipelines = Mutex::default();
        Ok(Self { name: info.name, software, device, queue, layout, pipelines, faults })
    }

    /// Ends the device, as a driver's crash would.
    pub fn destroy(&self) {
        self.device.destroy();
    }

    pub(super) fn check(&self) -> Result<()> {
        let Faults { lost, first_error } = &*self.faults;
        if first_error.get().is_some() {
            // Natively, the errors that follow from a loss are told before the loss is.
            self.wait(None, Some(Duration::from_millis(100)));
        }
        match first_error.get() {
            _ if lost.load(Ordering::Relaxed) => Err(Error::gpu("the device was lost")),
            Some(error) => Err(Error::gpu(error)),
            None => Ok(()),
        }
    }

    /// Waits for a submission, or else for all of them. Says whether the time ran out first.
    pub(super) fn wait(
        &self,
        submission_index: Option<wgpu::SubmissionIndex>,
        timeout: Option<Duration>,
    ) -> bool {
        // wgpu panics if a driver resets during the wait.
        let poll = || self.device.poll(wgpu::PollType::Wait { submission_index, timeout });
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(poll));
        let timed_out = matches!(outcome, Ok(Err(wgpu::PollError::Timeout)));
        self.faults.lost.fetch_or(!timed_out && !matches!(outcome, Ok(Ok(_))), Ordering::Relaxed);
        timed_out
    }

    /// For work that came back undone. An error that the device has given comes first.
    pub(super) fn lost(&self) -> Error {
        self.faults.lost.fetch_or(self.faults.first_error.get().is_none(), Ordering::Relaxed);
        self.check().expect_err("there is a fault now")
    }

    pub(super) fn buffer(&self, floats: usize, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let (size, limits) = (4 * floats.max(1) as u64, self.device.limits());
        // Shaders count floats in 32 bits, and a few drivers count bytes so.
        let mut limit = limits.max_buffer_size.min(u32::MAX.into());
        if usage.contains(BufferUsages::STORAGE) {
            limit = limit.min(limits.max_storage_buffer_binding_size);
        }
        if size > limit {
            let [size, limit] = [size.div_ceil(1 << 20), limit >> 20];
            let cause =
                format!("the run needs a buffer of {size} MiB, and the limit is {limit} MiB");
            return Err(Error::gpu(cause));
        }
        let usage = usage | BufferUsages::COPY_DST;
        let wanted = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&wanted);
        self.check().map(|()| buffer)
    }

    pub(super) fn buffer_of(&self, words: &[u32], usage: BufferUsages) -> Result<wgpu::Buffer> {
        let buffer = self.buffer(words.len(), usage)?;
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(words));
        Ok(buffer)
    }

    /// Each is compiled on first use, since a network needs only some.
    pub(super) fn pipeline(&self, kernel: Kernel) -> wgpu::ComputePipeline {
        let device = &self.device;
        let compile = || {
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&self.layout)],
                ..Default::default()
            });
            let source = wgpu::ShaderSource::Wgsl(kernel.source().into());
            let module =
                device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(kernel.name),
                layout: Some(&layout),
                module: &module,
                entry_point: Some(kernel.name),
                // Every shader writes its workgroup memory first, and Metal zeroes it on one thread.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        };
        self.pipelines.lock().expect(UNPOISONED).entry(kernel).or_insert_with(compile).clone()
    }
}

/// The arena, the stencils' tables, and one dispatch's `Op`.
fn bindings(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: BindingType::Buffer {
            ty,
            has_dynamic_offset: ty == BufferBindingType::Uniform,
            min_binding_size: None,
        },
        count: None,
    };
    let entries = &[
        entry(0, BufferBindingType::Storage { read_only: false }),
        entry(1, BufferBindingType::Storage { read_only: true }),
        entry(2, BufferBindingType::Uniform),
    ];
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}
