//! Quitting on macOS.
//!
//! Cmd+Q, the Dock and logging out all end the application without asking its windows to close. AppKit does
//! ask the application's delegate, but winit's has no method to answer with, so one is added here.

use crate::error::{Error, Result};
use objc2::runtime::{AnyObject, Imp, Sel};
use objc2::{MainThreadMarker, ffi, sel};
use objc2_app_kit::{NSApplication, NSApplicationTerminateReply};

type ShouldTerminate = extern "C-unwind" fn(&AnyObject, Sel, &NSApplication) -> NSApplicationTerminateReply;

/// From now on, a window that is marked as edited gets a request to close in place of the application
/// ending. The event loop must have been made.
pub(super) fn ask_before_quitting() -> Result<()> {
    let delegate = MainThreadMarker::new().and_then(|main| NSApplication::sharedApplication(main).delegate());
    let delegate = delegate.ok_or_else(|| Error::machine("the application has no delegate"))?;
    let delegate: &AnyObject = delegate.as_ref();
    let class = std::ptr::from_ref(delegate.class()).cast_mut();

    // SAFETY: The runtime keeps every method as an `Imp`, and calls it with the method's own signature.
    let method = unsafe { std::mem::transmute::<ShouldTerminate, Imp>(should_terminate) };
    // SAFETY: The class is live and is no root class. AppKit declares this method as `ShouldTerminate`, and
    // the string says the same: an unsigned word from the receiver, the selector and an object.
    let added =
        unsafe { ffi::class_addMethod(class, sel!(applicationShouldTerminate:), method, c"Q@:@".as_ptr()) };
    if added.as_bool() {
        Ok(())
    } else {
        Err(Error::machine("the application's delegate already handles quitting"))
    }
}

extern "C-unwind" fn should_terminate(
    _: &AnyObject,
    _: Sel,
    application: &NSApplication,
) -> NSApplicationTerminateReply {
    let Some(edited) = application.windows().into_iter().find(|window| window.isDocumentEdited()) else {
        return NSApplicationTerminateReply::TerminateNow;
    };
    // The question has to be seen.
    application.unhide(None);
    edited.performClose(None);
    NSApplicationTerminateReply::TerminateCancel
}
