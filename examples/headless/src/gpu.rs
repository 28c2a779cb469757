//! The instance, the device and its one queue.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex};

use ash::{ext::debug_utils, khr, vk};
use shader_runtime::ash_038::{DebugNames, DeviceFeatures};
use shader_runtime::{Requirement, Shader};

use crate::Result;

/// The environment variable that makes [`Gpu::new`] turn on the validation layers.
pub const VALIDATE: &str = "HEADLESS_VALIDATE";

type Messages = Mutex<Vec<String>>;
type Cleanup = Box<dyn FnOnce(&ash::Device)>;

/// A device that can run some shaders. Dropping it destroys all that was made through it.
pub struct Gpu {
    /// The device.
    pub device: ash::Device,
    /// The physical device.
    pub physical: vk::PhysicalDevice,
    /// What the device was created with.
    pub features: DeviceFeatures,
    pub(crate) has_addresses: bool,
    pub(crate) pipelines: RefCell<Vec<vk::Pipeline>>,
    queue: vk::Queue,
    family: u32,
    cleanups: RefCell<Vec<Cleanup>>,
    instance: Instance,
}

impl Gpu {
    /// The first device that has what `shaders` need, with validation if [`VALIDATE`] is set.
    pub fn new(shaders: &[Shader]) -> Result<Self> {
        Self::with_requirements(shaders.iter().flat_map(Shader::requirements), false)
    }

    /// As [`Self::new`], and an error if the validation layers are not installed.
    pub fn with_validation(shaders: &[Shader]) -> Result<Self> {
        Self::with_requirements(shaders.iter().flat_map(Shader::requirements), true)
    }

    /// The first device that meets `needs`, with validation if `validate` or [`VALIDATE`] says so.
    pub fn with_requirements(
        needs: impl IntoIterator<Item = Requirement>,
        validate: bool,
    ) -> Result<Self> {
        Self::open(Vec::from_iter(needs), validate, false)
    }

    /// The first device, with each feature of Vulkan 1.0 that it has, for shaders not yet known.
    pub fn with_core_features() -> Result<Self> {
        Self::open(Vec::new(), false, true)
    }

    fn open(mut needs: Vec<Requirement>, validate: bool, core_features: bool) -> Result<Self> {
        let instance = Instance::new(validate || std::env::var_os(VALIDATE).is_some())?;
        needs.push(Requirement::Version(1, 3));
        // Acceleration structures are built from addresses.
        let has_addresses = needs.iter().any(|need| {
            matches!(need, Requirement::Feature(it) if matches!(it.name(), "bufferDeviceAddress" | "accelerationStructure"))
        });
        let mut error = "there is no Vulkan device".into();
        // SAFETY: the instance is alive, and the queue is the one that the device was made with.
        unsafe {
            for physical in instance.handle.enumerate_physical_devices()? {
                match create_device(
                    &instance.handle,
                    physical,
                    &needs,
                    has_addresses,
                    core_features,
                ) {
                    Ok((device, family, features)) => {
                        let (queue, cleanups) =
                            (device.get_device_queue(family, 0), RefCell::default());
                        return Ok(Self {
                            device,
                            physical,
                            features,
                            has_addresses,
                            pipelines: RefCell::default(),
                            queue,
                            family,
                            cleanups,
                            instance,
                        });
                    }
                    Err(cause) => error = cause,
                }
            }
        }
        Err(error)
    }

    /// The instance, which is for Vulkan 1.3.
    pub fn instance(&self) -> &ash::Instance {
        &self.instance.handle
    }

    /// What names objects, if the instance has `VK_EXT_debug_utils`.
    pub fn debug_names(&self) -> Option<DebugNames> {
        let names = || DebugNames::new(debug_utils::Device::new(self.instance(), &self.device));
        self.instance.has_debug_utils.then(names)
    }

    /// What the validation layers have said so far, which [`Self::finish`] then does not fail on.
    pub fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut self.instance.messages.lock().unwrap())
    }

    /// Runs `cleanup` when the device is about to go, before those that were deferred earlier.
    pub fn defer(&self, cleanup: impl FnOnce(&ash::Device) + 'static) {
        self.cleanups.borrow_mut().push(Box::new(cleanup));
    }

    /// Records commands, runs them, and waits until the host can read what they wrote.
    pub fn run(&self, record: impl FnOnce(vk::CommandBuffer) -> Result) -> Result {
        let device = &self.device;
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
        // SAFETY: the pool is used by this call alone, and is idle when it is destroyed.
        unsafe {
            let pool = device.create_command_pool(&pool, None)?;
            let submit = || -> Result {
                let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
                let commands = device.allocate_command_buffers(&info.command_buffer_count(1))?;
                device.begin_command_buffer(commands[0], &Default::default())?;
                record(commands[0])?;
                self.barrier(commands[0]);
                device.end_command_buffer(commands[0])?;
                let submit = vk::SubmitInfo::default().command_buffers(&commands);
                device.queue_submit(self.queue, &[submit], vk::Fence::null())?;
                Ok(device.queue_wait_idle(self.queue)?)
            };
            let result = submit();
            device.destroy_command_pool(pool, None);
            result
        }
    }

    /// Makes all later commands, and the host, wait for all earlier ones.
    ///
    /// # Safety
    /// `commands` is recording, outside a render pass.
    pub unsafe fn barrier(&self, commands: vk::CommandBuffer) {
        use vk::{AccessFlags2 as Access, PipelineStageFlags2 as Stage};
        let barrier = [vk::MemoryBarrier2::default()
            .src_stage_mask(Stage::ALL_COMMANDS)
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_stage_mask(Stage::ALL_COMMANDS | Stage::HOST)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE)];
        let info = vk::DependencyInfo::default().memory_barriers(&barrier);
        // SAFETY: the caller vouches for `commands`.
        unsafe { self.device.cmd_pipeline_barrier2(commands, &info) };
    }

    /// Destroys everything, and fails if the validation layers had anything to say, leaks included.
    pub fn finish(self) -> Result {
        let messages = Arc::clone(&self.instance.messages);
        drop(self);
        match messages.lock().unwrap().as_slice() {
            [] => Ok(()),
            all @ [first, ..] => Err(format!("{} validation messages: {first}", all.len()).into()),
        }
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.cleanups.take().into_iter().rev().for_each(|cleanup| cleanup(&self.device));
        // SAFETY: every submission has been waited for.
        unsafe {
            self.pipelines.take().into_iter().for_each(|it| self.device.destroy_pipeline(it, None));
            self.device.destroy_device(None);
        }
    }
}

/// A device with `needs` turned on, the family of its queue, and all that it has turned on.
///
/// # Safety
/// `physical` is one of `instance`'s.
unsafe fn create_device(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    needs: &[Requirement],
    has_addresses: bool,
    core_features: bool,
) -> Result<(ash::Device, u32, DeviceFeatures)> {
    // SAFETY: the caller got `physical` from `instance`. Vulkan 1.3 always has the two features.
    unsafe {
        let needs = needs.iter().copied();
        let mut features = DeviceFeatures::new(instance, physical, vk::API_VERSION_1_3, needs)
            .map_err(|error| error.to_string())?;
        if core_features {
            features.structure::<vk::PhysicalDeviceFeatures2>().features =
                instance.get_physical_device_features(physical);
        }
        if has_addresses {
            features.structure::<vk::PhysicalDeviceVulkan12Features>().buffer_device_address =
                vk::TRUE;
        }
        let own = features.structure::<vk::PhysicalDeviceVulkan13Features>();
        *own = own.dynamic_rendering(true).synchronization2(true);
        let extensions = instance.enumerate_device_extension_properties(physical)?;
        if has(&extensions, khr::portability_subset::NAME) {
            features.add_extension(khr::portability_subset::NAME);
        }
        let families = instance.get_physical_device_queue_family_properties(physical);
        let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let family = families.iter().position(|family| family.queue_flags.contains(both));
        let family = family.ok_or("the device has no queue for graphics and compute")? as u32;
        let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(family);
        let queues = [queue.queue_priorities(&[1.0])];
        let info = features.info().queue_create_infos(&queues);
        Ok((instance.create_device(physical, &info, None)?, family, features))
    }
}

fn has(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

struct Instance {
    handle: ash::Instance,
    has_debug_utils: bool,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    messages: Arc<Messages>,
    entry: ash::Entry,
}

impl Instance {
    fn new(validate: bool) -> Result<Self> {
        // SAFETY: this is the system's Vulkan loader.
        let entry =
            unsafe { ash::Entry::load() }.map_err(|it| format!("no Vulkan loader: {it}"))?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let (mut layers, mut extensions) = (Vec::new(), Vec::new());
        // With its cache, the layer passes any module that it has ever accepted, on whatever device.
        let cache = [vk::ValidationFeatureDisableEXT::SHADER_VALIDATION_CACHE];
        let mut uncached =
            vk::ValidationFeaturesEXT::default().disabled_validation_features(&cache);
        if validate {
            layers.push(c"VK_LAYER_KHRONOS_validation".as_ptr());
            extensions.push(ash::ext::validation_features::NAME.as_ptr());
            info = info.push_next(&mut uncached);
        }
        // SAFETY: the names outlive the calls, and `messages` outlives the messenger.
        unsafe {
            let available = entry.enumerate_instance_extension_properties(None)?;
            let has_debug_utils = validate || has(&available, debug_utils::NAME);
            extensions.extend(has_debug_utils.then_some(debug_utils::NAME.as_ptr()));
            // Without this, the loader hides MoltenVK.
            let portability = khr::portability_enumeration::NAME;
            if has(&available, portability) {
                extensions.push(portability.as_ptr());
                info.flags = vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
            }
            let info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
            let handle = entry.create_instance(&info, None)?;
            let mut instance =
                Self { handle, has_debug_utils, messenger: None, messages: Arc::default(), entry };
            if validate {
                use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
                use vk::DebugUtilsMessageTypeFlagsEXT as Type;
                let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                    .message_severity(Severity::WARNING | Severity::ERROR)
                    .message_type(Type::VALIDATION | Type::PERFORMANCE)
                    .pfn_user_callback(Some(collect))
                    .user_data(Arc::as_ptr(&instance.messages).cast_mut().cast());
                instance.messenger =
                    Some(instance.debug_utils().create_debug_utils_messenger(&info, None)?);
            }
            Ok(instance)
        }
    }

    fn debug_utils(&self) -> debug_utils::Instance {
        debug_utils::Instance::new(&self.entry, &self.handle)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: any device is gone by now.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            self.handle.destroy_instance(None);
        }
    }
}

unsafe extern "system" fn collect(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that the messenger was made with.
    let (message, messages) =
        unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    let message = message.unwrap_or_default().to_string_lossy().into_owned();
    eprintln!("{message}");
    messages.lock().unwrap().push(message);
    vk::FALSE
}
