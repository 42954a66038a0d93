//! The simulation, with the fuzzer throwing its dice.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| oxo_server::simulation::run_on(bytes));
