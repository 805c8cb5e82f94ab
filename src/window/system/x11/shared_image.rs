//! Pixels in memory that the X server can read too (MIT-SHM).
//!
//! `minifb` copies each frame twice and then sends it through a socket, which takes longer than drawing it.
#![expect(unsafe_code, reason = "mapping a file is how memory is shared")]

use std::error::Error;
use std::io::{self, Read};

use memmap2::MmapMut;
use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::shm::{ConnectionExt as _, Seg};
use x11rb::protocol::xproto::{ConnectionExt as _, CreateGCAux, Gcontext, ImageFormat, Window};
use x11rb::rust_connection::RustConnection;

pub struct SharedImage {
    pub size: [usize; 2],
    memory: MmapMut,
    segment: Seg,
    context: Gcontext,
}

impl SharedImage {
    pub fn new(
        connection: &RustConnection,
        window: Window,
        size: [usize; 2],
    ) -> Result<Self, Box<dyn Error>> {
        // Files can be passed only to a server on this machine, and only from version 1.2 on.
        let version = connection.shm_query_version()?.reply()?;
        let host = x11rb::reexports::x11rb_protocol::parse_display::parse_display(None)?.host;
        if (version.major_version, version.minor_version) < (1, 2) || !host.is_empty() {
            return Err("the server cannot share memory".into());
        }
        // Writing the file reserves its pages, so that a full file system is an error here, and not a crash later.
        let mut file = tempfile::tempfile_in("/dev/shm").or_else(|_| tempfile::tempfile())?;
        io::copy(&mut io::repeat(0).take(4 * (size[0] * size[1]) as u64), &mut file)?;
        // SAFETY: the file has no name, and the only other process that gets it is the server, which only reads it.
        let memory = unsafe { MmapMut::map_mut(&file)? };
        let (segment, context) = (connection.generate_id()?, connection.generate_id()?);
        connection.shm_attach_fd(segment, file, true)?.check()?;
        connection.create_gc(context, window, &CreateGCAux::new())?.check()?;
        Ok(Self { size, memory, segment, context })
    }

    pub fn pixels(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }

    /// Returns once the server has read the pixels.
    pub fn show(&self, connection: &RustConnection, window: Window, depth: u8) -> Result<(), ReplyError> {
        let ([width, height], format) = (self.size.map(|side| side as u16), ImageFormat::Z_PIXMAP.into());
        #[rustfmt::skip]
        let request = connection.shm_put_image(
            window, self.context, width, height, 0, 0, width, height, 0, 0, depth, format, false, self.segment, 0,
        );
        request?.check()
    }

    pub fn free(self, connection: &RustConnection) {
        let _ = (connection.shm_detach(self.segment), connection.free_gc(self.context));
    }
}
