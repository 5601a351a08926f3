//! `sf-run FILE.wasm N` prints `run(N)`, executed by Silverfir-nano's interpreter.

use sf_nano_core::{Config, Engine, Instance, Value};

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let [_, file, n] = &args[..] else { panic!("usage: sf-run FILE.wasm N") };
    let wasm = std::fs::read(file).expect("a readable file");
    let engine = Engine::new(Config::new()).expect("a valid default configuration");
    let mut instance = Instance::new(&engine, &wasm, &[]).expect("a valid module");
    let run = instance.get_func("run").expect("an export named run");
    let mut result = [Value::I64(0)];
    let n = Value::I64(n.parse().expect("an int"));
    instance.call(&run, &[n], &mut result).expect("a run with no trap");
    if let Value::I64(value) = result[0] {
        println!("{value}");
    }
}
