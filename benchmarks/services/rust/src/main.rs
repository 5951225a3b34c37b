//! Fails in the way that its argument names.

use anyhow::{Context, Result};
use bytes::{Buf, Bytes};
use chrono::{NaiveDate, TimeDelta};
use serde_json::{json, Value};
use url::Url;

fn main() -> Result<()> {
    let way = std::env::args().nth(1).unwrap_or_default();
    println!("shop: starting");
    // Some failures are printed on one line, and the rest as a list of causes.
    match fail(&way).context("cannot start the shop") {
        Err(error) if way.len() % 2 == 0 => eprintln!("Error: {error:#}"),
        outcome => outcome?,
    }
    Ok(())
}

fn fail(way: &str) -> Result<()> {
    let mut frame = Bytes::from_static(b"header");
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    match way {
        "frame-split-past-end" => drop(frame.split_to(16)),
        "frame-advanced-past-end" => frame.advance(16),
        "frame-slice-reversed" => drop(frame.slice(frame.len() - 1..2)),
        "date-in-other-format" => delivery_date("31/12/2026")?,
        "date-that-does-not-exist" => delivery_date("2026-02-30")?,
        "delay-too-long" => drop(TimeDelta::days(i64::MAX)),
        "json-trailing-comma" => settings(r#"{"port": 80,}"#)?,
        "json-cut-short" => settings(r#"{"ports": [80, 443"#)?,
        "json-index-past-end" => json!([80, 443])[5] = json!(8080),
        "channel-without-room" => drop(tokio::sync::mpsc::channel::<u8>(0)),
        "no-worker-threads" => drop(tokio::runtime::Builder::new_multi_thread().worker_threads(0)),
        "runtime-inside-runtime" => runtime.block_on(async { runtime.block_on(async {}) }),
        "address-without-scheme" => payments("pay.example/charge")?,
        "address-port-too-high" => payments("https://pay.example:70000")?,
        "address-without-host" => payments("https://")?,
        _ => {}
    }
    Ok(())
}

fn delivery_date(text: &str) -> Result<()> {
    NaiveDate::parse_from_str(text, "%Y-%m-%d").context("reading the delivery date")?;
    Ok(())
}

fn settings(text: &str) -> Result<()> {
    serde_json::from_str::<Value>(text).context("reading the settings")?;
    Ok(())
}

fn payments(address: &str) -> Result<()> {
    Url::parse(address).with_context(|| format!("bad payments address {address}"))?;
    Ok(())
}
