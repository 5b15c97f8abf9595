//! The Chat Completions API, which Ollama, llama.cpp and most gateways speak too.

use serde_json::{Value, json};

use super::responses;
use super::wire::{Reply, Wire, text_of};
use crate::config::provider::Endpoint;
use crate::prompt::Prompt;

pub const WIRE: Wire = Wire {
    path: "/chat/completions",
    request,
    optional: &[
        ("temperature", None),
        ("reasoning_effort", None),
        ("max_completion_tokens", Some("max_tokens")),
        ("max_tokens", None),
    ],
    reply,
    ..responses::WIRE
};

fn request(prompt: &Prompt, endpoint: &Endpoint) -> Value {
    json!({
        "messages": [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
        endpoint.service.token_limit_field: endpoint.max_output_tokens,
        "temperature": endpoint.temperature,
        "reasoning_effort": endpoint.switches_reasoning_off().then_some("none"),
    })
}

fn reply(body: &Value) -> Option<Reply> {
    let choice = &body.get("choices")?[0];
    // OpenRouter reports a model that broke off under status 200, beside the half that it wrote.
    if choice["error"].is_object() {
        let reason = choice["error"]["message"].as_str().unwrap_or_default();
        return Some(Reply::Failed(reason.into()));
    }
    let message = &choice["message"];
    if let Some(reason) = message["refusal"]
        .as_str()
        .filter(|reason| !reason.is_empty())
    {
        return Some(Reply::Refused(reason.into()));
    }
    let text = message["content"]
        .as_str()
        .map_or_else(|| text_of(&message["content"], "text"), str::to_owned);
    Some(match choice["finish_reason"].as_str() {
        Some("content_filter") => Reply::Refused("a content filter stopped it".into()),
        Some("length" | "model_length") => Reply::CutOff,
        Some("error" | "abort") => Reply::Failed(String::new()),
        _ => Reply::Whole(text),
    })
}
