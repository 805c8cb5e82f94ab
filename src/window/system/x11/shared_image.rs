//! Pixels in memory that the X server can read too: the MIT-SHM extension, from `libXext`.
//!
//! `minifb` copies each frame twice and then sends it through a socket, which takes longer than drawing it.
#![expect(unsafe_code, reason = "these are calls to Xlib, and to the kernel for shared memory")]

use std::ffi::{c_int, c_uint};
use std::ptr::{null, null_mut};
use std::rc::Rc;

use x11_dl::xlib::{self, Window};
use x11_dl::xshm::{XShmSegmentInfo, Xext};

use super::connection::Connection;

pub struct SharedImage {
    connection: Rc<Connection>,
    library: Xext,
    /// The width and height in pixels.
    size: [usize; 2],
    /// The shared memory: its address, and the kernel's and the server's numbers for it.
    segment: XShmSegmentInfo,
}

impl SharedImage {
    /// `None` if the library is not installed, or the server cannot read our memory, as one on another machine cannot.
    pub fn new(connection: Rc<Connection>, size: [usize; 2]) -> Option<Self> {
        const OWNER_READS_AND_WRITES: c_int = 0o600;

        let library = Xext::open().ok()?;
        // SAFETY: the call takes only the display.
        if unsafe { (library.XShmQueryExtension)(connection.display()) } == xlib::False {
            return None;
        }

        let [width, height] = size;
        let byte_count = width * height * size_of::<u32>();
        // SAFETY: the call takes only numbers.
        let id = unsafe { libc::shmget(libc::IPC_PRIVATE, byte_count, OWNER_READS_AND_WRITES) };
        if id == -1 {
            return None;
        }
        let image = Self::attach(connection, library, size, id);
        // From now on the kernel frees the memory once nobody has it attached, even if this process is killed.
        // SAFETY: this command takes no buffer.
        unsafe { libc::shmctl(id, libc::IPC_RMID, null_mut()) };
        image
    }

    /// Maps the memory that the kernel knows as `id` into this process, and into the server.
    fn attach(connection: Rc<Connection>, library: Xext, size: [usize; 2], id: c_int) -> Option<Self> {
        // SAFETY: given a null address, the kernel chooses one that is not in use.
        let address = unsafe { libc::shmat(id, null(), 0) };
        if address as isize == -1 {
            return None;
        }
        let mut segment =
            XShmSegmentInfo { shmseg: 0, shmid: id, shmaddr: address.cast(), readOnly: xlib::True };
        // SAFETY: the pointer is to a local, which Xlib fills in and does not keep.
        let is_accepted = connection.request(|| unsafe {
            (library.XShmAttach)(connection.display(), &mut segment);
        });
        // From here on, dropping the image detaches the memory.
        let image = Self { connection, library, size, segment };

        // To a server on another machine or outside our container, the same number may mean other memory.
        let is_shared = is_accepted && attachment_count(id) > 1;
        is_shared.then_some(image)
    }

    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    pub fn pixels(&mut self) -> &mut [u32] {
        let [width, height] = self.size;
        // SAFETY: the memory has this length, begins at a page, was zeroed by the kernel, and stays mapped until `self`
        // is dropped. The server only reads it, and only during `show`, which cannot run while this borrow lasts.
        unsafe { std::slice::from_raw_parts_mut(self.segment.shmaddr.cast(), width * height) }
    }

    /// Copies the pixels to a window, and waits until the server has read them. Returns false if that fails.
    pub fn show(&self, window: Window) -> bool {
        let xlib = &self.connection.xlib;
        let display = self.connection.display();
        let [width, height] = self.size.map(|side| side as c_uint);
        let mut segment = self.segment;
        let segment = &raw mut segment;
        // SAFETY: an `XImage` only describes pixels. This one points to the shared memory and to the local `segment`,
        // and both outlive it. Destroying it frees neither.
        unsafe {
            let screen = (xlib.XDefaultScreen)(display);
            let visual = (xlib.XDefaultVisual)(display, screen);
            let depth = (xlib.XDefaultDepth)(display, screen) as c_uint;
            let context = (xlib.XDefaultGC)(display, screen);
            let pixels = self.segment.shmaddr;
            let Xext { XShmCreateImage: create_image, XShmPutImage: put_image, .. } = self.library;

            let image = create_image(display, visual, depth, xlib::ZPixmap, pixels, segment, width, height);
            if image.is_null() {
                return false;
            }
            let is_shown = self.connection.request(|| {
                put_image(display, window, context, image, 0, 0, 0, 0, width, height, xlib::False);
            });
            (xlib.XDestroyImage)(image);
            is_shown
        }
    }
}

impl Drop for SharedImage {
    fn drop(&mut self) {
        // SAFETY: the pointer is to our own field.
        self.connection.request(|| unsafe {
            (self.library.XShmDetach)(self.connection.display(), &mut self.segment);
        });
        // SAFETY: the address came from `shmat`, and no slice of the pixels is left.
        unsafe { libc::shmdt(self.segment.shmaddr.cast()) };
    }
}

/// How many times the shared memory with this number is mapped, in all processes.
fn attachment_count(id: c_int) -> usize {
    // SAFETY: the struct holds only numbers, for which zero is a value, and the pointer is to a local.
    unsafe {
        let mut status: libc::shmid_ds = std::mem::zeroed();
        libc::shmctl(id, libc::IPC_STAT, &mut status);
        status.shm_nattch as usize
    }
}
