//! How a process ends while a driver or a compiler is at work in it.

/// Without exit handlers, which would free a driver that another thread is in.
#[cfg(not(windows))]
pub fn exit_at_once(status: i32) -> ! {
    unsafe extern "C" {
        safe fn _exit(status: std::ffi::c_int) -> !;
    }
    _exit(status)
}

/// Even `_exit` would call into each library here, after ending the threads that hold their locks.
#[cfg(windows)]
pub fn exit_at_once(status: i32) -> ! {
    unsafe extern "system" {
        safe fn GetCurrentProcess() -> isize;
        safe fn TerminateProcess(process: isize, status: u32) -> i32;
    }
    TerminateProcess(GetCurrentProcess(), status as u32);
    std::process::exit(status)
}

/// Windows would keep a crashed process alive behind a dialog, and the crash would count as a timeout.
pub fn crash_without_dialog() {
    #[cfg(windows)]
    {
        const FAIL_CRITICAL_ERRORS: u32 = 1;
        const NO_FAULT_BOX: u32 = 2;
        unsafe extern "system" {
            safe fn SetErrorMode(mode: u32) -> u32;
        }
        SetErrorMode(FAIL_CRITICAL_ERRORS | NO_FAULT_BOX);
    }
}
