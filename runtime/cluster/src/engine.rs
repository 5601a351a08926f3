//! The engine that a job asks for, as the hub stores it.

use xvm_cluster_core::protocol::Engine;
use xvm_jobs::EngineKind;

pub fn stored_engine(kind: EngineKind) -> Engine {
    match kind {
        EngineKind::Auto => Engine::Auto,
        EngineKind::Interp => Engine::Interp,
        EngineKind::Jit => Engine::Jit,
        EngineKind::Reference => Engine::Reference,
    }
}

pub fn engine_kind(stored: Engine) -> EngineKind {
    match stored {
        Engine::Auto => EngineKind::Auto,
        Engine::Interp => EngineKind::Interp,
        Engine::Jit => EngineKind::Jit,
        Engine::Reference => EngineKind::Reference,
    }
}
