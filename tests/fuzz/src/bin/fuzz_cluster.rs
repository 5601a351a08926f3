#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    xvm_fuzz::cluster::check(input);
});
