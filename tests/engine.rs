//! The engine's protocol as a binding uses it: JSON and buffers in, a response out.

use serde_json::{Value, json};
use warplens::engine::Engine;
use warplens::{ErrorCode, Failure};

const TRACE: &[u8] = br#"[{"ph": "X", "cat": "kernel", "name": "gemm", "ts": 0, "dur": 90}]"#;

fn call(engine: &mut Engine, [topic, name]: [&str; 2], arguments: Value) -> Result<Value, Failure> {
    let request = json!({ topic: { name: arguments } }).to_string();
    let mut response = serde_json::to_value(engine.answer(&request, vec![TRACE.to_vec()])?).unwrap();
    Ok(response[topic][name].take())
}

fn open(engine: &mut Engine) -> Value {
    let reading = call(engine, ["reading", "beginFiles"], json!({})).unwrap();
    call(engine, ["reading", "beginFile"], json!({ "reading": reading })).unwrap();
    call(engine, ["reading", "feed"], json!({ "reading": reading, "bytes": { "buffer": 0 } })).unwrap();
    call(engine, ["reading", "finish"], json!({ "reading": reading })).unwrap()
}

fn kernels(engine: &mut Engine, profile: &Value, query: Value) -> Result<Value, Failure> {
    let arguments = json!({ "profile": profile, "question": { "kernels": { "query": query } } });
    call(engine, ["profiles", "ask"], arguments).map(|mut answer| answer["kernels"].take())
}

#[test]
fn a_profile_is_read_on_one_thread_and_asked_about_on_another() {
    let mut engine = Engine::default();
    let (mut engine, profile) = std::thread::spawn(|| {
        let profile = open(&mut engine);
        (engine, profile)
    })
    .join()
    .unwrap();
    assert_eq!(kernels(&mut engine, &profile, json!({})).unwrap()[0]["totalDurationNs"], 90_000.0);
}

#[test]
fn a_failure_names_the_field_as_the_caller_wrote_it() {
    let engine = &mut Engine::default();
    let profile = open(engine);
    let wrong = [(json!({ "limit": -1 }), "limit"), (json!({ "sortBy": 5 }), "sortBy"), (json!(5), "query")];
    for (query, field) in wrong {
        let failure = kernels(engine, &profile, query).unwrap_err();
        assert_eq!((failure.code, failure.field.as_deref()), (ErrorCode::InvalidInput, Some(field)));
        assert_eq!(failure.message, format!("{field}: {}", failure.reason.unwrap()));
    }
}

#[test]
fn a_wrong_handle_or_buffer_is_refused_and_costs_nothing() {
    let engine = &mut Engine::default();
    let (profile, freed) = (open(engine), open(engine));
    call(engine, ["objects", "free"], json!({ "handle": freed })).unwrap();
    let batch = |buffer| json!({ "config": {}, "columns": [["blockSize", { "buffer": buffer }]] });
    let failures = [
        ("handle", kernels(engine, &freed, json!({}))),
        ("handle", call(engine, ["reading", "finish"], json!({ "reading": profile }))),
        // The trace is no whole number of reals, and there is no second buffer.
        ("buffer", call(engine, ["calculator", "batch"], batch(0))),
        ("buffer", call(engine, ["calculator", "batch"], batch(1))),
    ];
    for (field, result) in failures {
        assert_eq!(result.unwrap_err().field.as_deref(), Some(field));
    }
    assert_eq!(kernels(engine, &profile, json!({})).unwrap()[0]["name"], "gemm");
}
