//! Runs the server's simulation, with the fuzzer's bytes as its source of random choices.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| oxo_server::simulation::run_on(bytes));
