//! A pipeline that is made again when its shaders change.

use std::borrow::Borrow;
use std::error::Error;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use shader_runtime::Shader;

use crate::Reloader;

type Make<T, C> = Box<dyn FnMut(&C, &Reloader) -> Result<T, Box<dyn Error>> + Send + Sync>;

/// A `T`, such as a pipeline, that is made again when its shaders are reloaded. It derefs to the `T`.
///
/// `C` is what making it needs, such as a device. That is lent for each call, so the handle borrows
/// nothing. In a build that does not reload, the handle is just the `T`.
///
/// ```no_run
/// # use shader_reload::{Reloadable, Reloader};
/// # struct Device;
/// # impl Device { fn compute_pipeline(&self, _: &[u32]) -> Result<u64, String> { Ok(0) } }
/// # fn f(mut reloader: Reloader, device: Device, blur: shader_runtime::Shader) -> Result<(), String> {
/// # let mut to_destroy = Vec::new();
/// let mut pipeline = Reloadable::new(&reloader, [blur], &device, move |device, reloader| {
///     device.compute_pipeline(reloader.spirv(blur))
/// })?;
/// loop {
///     reloader.poll();
///     match pipeline.update(&reloader, &device) {
///         Ok(old) => to_destroy.extend(old),
///         Err(error) => eprintln!("the last good pipeline stays: {error}"),
///     }
/// }
/// # }
/// ```
pub struct Reloadable<T, C: ?Sized = ()> {
    value: T,
    #[cfg(any(feature = "remote", all(feature = "watch", not(target_family = "wasm"))))]
    maker: Maker<T, C>,
    /// Gives it the same auto traits and drop check in every build, so that the same code builds.
    _auto_traits: PhantomData<Make<T, C>>,
}

#[cfg(any(feature = "remote", all(feature = "watch", not(target_family = "wasm"))))]
struct Maker<T, C: ?Sized> {
    make: Make<T, C>,
    stages: Vec<Shader>,
    /// The reloader's revision when the stages were last looked at.
    checked: u64,
    /// That of the stages when `make` last ran.
    tried: u64,
}

impl<T, C: ?Sized> Reloadable<T, C> {
    /// Makes the first value. `make` should take the code of `stages` from the reloader that it is given.
    ///
    /// # Errors
    /// That of `make`.
    pub fn new<E: Into<Box<dyn Error>>>(
        reloader: &Reloader,
        stages: impl IntoIterator<Item: Borrow<Shader>>,
        context: &C,
        mut make: impl FnMut(&C, &Reloader) -> Result<T, E> + Send + Sync + 'static,
    ) -> Result<Self, E> {
        let value = make(context, reloader)?;
        cfg_select! {
            any(feature = "remote", all(feature = "watch", not(target_family = "wasm"))) => {
                let stages = Vec::from_iter(stages.into_iter().map(|it| *it.borrow()));
                let (checked, tried) = (reloader.source.revision(), reloader.source.revision_of(&stages));
                let make: Make<T, C> = Box::new(move |context, reloader| make(context, reloader).map_err(Into::into));
                Ok(Self { value, maker: Maker { make, stages, checked, tried }, _auto_traits: PhantomData })
            }
            _ => {
                _ = stages;
                Ok(Self { value, _auto_traits: PhantomData })
            }
        }
    }

    /// Makes the value again if a stage has been reloaded since the last try, in however many polls.
    ///
    /// It then gives the old value, to be destroyed once the GPU is done with it.
    ///
    /// # Errors
    /// That of the closure. The last good value stays, and the next try comes with the next edit.
    pub fn update(
        &mut self,
        reloader: &Reloader,
        context: &C,
    ) -> Result<Option<T>, Box<dyn Error>> {
        cfg_select! {
            any(feature = "remote", all(feature = "watch", not(target_family = "wasm"))) => {
                use std::mem::replace;
                let (Maker { make, stages, checked, tried }, source) = (&mut self.maker, &reloader.source);
                if replace(checked, source.revision()) == *checked
                    || replace(tried, source.revision_of(stages)) == *tried
                {
                    return Ok(None);
                }
                Ok(Some(replace(&mut self.value, make(context, reloader)?)))
            }
            _ => {
                _ = (reloader, context);
                Ok(None)
            }
        }
    }

    /// The current value, to be destroyed.
    pub fn into_inner(self) -> T {
        self.value
    }
}

impl<T, C: ?Sized> Deref for Reloadable<T, C> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T, C: ?Sized> DerefMut for Reloadable<T, C> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: fmt::Debug, C: ?Sized> fmt::Debug for Reloadable<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Reloadable").field(&self.value).finish()
    }
}

const _: () = assert!(crate::WATCHING || size_of::<Reloadable<u64>>() == size_of::<u64>());
