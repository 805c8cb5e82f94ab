//! The functions that cross between WebAssembly and JavaScript. Their other halves are in `page/worker.ts`.
//!
//! Only numbers can cross. So bytes go as an address and a length in this module's memory, which JavaScript can read
//! and write.
#![expect(unsafe_code, reason = "Rust cannot check the name or the signature of an import or an export")]

use std::cell::RefCell;
use std::time::Duration;

use crate::App;

// SAFETY: `worker.ts` defines these with the same signatures. They only read the bytes that they are given.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    pub safe fn milliseconds() -> f64;
    safe fn reply(json: *const u8, length: usize);
    safe fn show(rgba: *const u32, width: usize, height: usize);
    safe fn download(name: *const u8, name_length: usize, bytes: *const u8, length: usize);
    safe fn report_panic(text: *const u8, length: usize);
}

thread_local! {
    static APP: RefCell<App> = RefCell::default();
    static ARGUMENTS: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

// SAFETY: no other symbol in the module has the name of one of these three exports.
#[unsafe(no_mangle)]
extern "C" fn start() {
    finesine::viewer::set_clock(|| Duration::from_secs_f64(milliseconds() / 1e3));
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        report_panic(text.as_ptr(), text.len());
    }));
}

/// Makes room for an argument of the next [`call`], and returns the address at which JavaScript is to write it.
#[unsafe(no_mangle)]
extern "C" fn add_argument(length: usize) -> *mut u8 {
    let mut bytes = vec![0; length];
    let address = bytes.as_mut_ptr();
    ARGUMENTS.with_borrow_mut(|arguments| arguments.push(bytes));
    address
}

/// Answers a request. The first argument is its JSON, and the others are the files that it names.
#[unsafe(no_mangle)]
extern "C" fn call() {
    let mut arguments = ARGUMENTS.take();
    let files = arguments.split_off(1);
    let request = serde_json::from_slice(&arguments[0]).expect("the page sends valid requests");
    let json = APP.with_borrow_mut(|app| app.answer(request, files)).to_string();
    reply(json.as_ptr(), json.len());
}

/// Sends a picture to the page. The `0x00RRGGBB` pixels are changed in place to a canvas's RGBA.
pub fn present(pixels: &mut [u32], width: usize) {
    for pixel in pixels.iter_mut() {
        let rgba = (*pixel << 8) | 0xff;
        *pixel = rgba.to_be();
    }
    show(pixels.as_ptr(), width, pixels.len() / width);
}

/// Has the page download a file, and returns the file's name.
pub fn save(extension: &str, bytes: &[u8]) -> std::io::Result<String> {
    let name = format!("finesine.{extension}");
    download(name.as_ptr(), name.len(), bytes.as_ptr(), bytes.len());
    Ok(name)
}
