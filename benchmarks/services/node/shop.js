// Fails in the way that its argument names.
const { PassThrough } = require("node:stream");
const express = require("express");
const jwt = require("jsonwebtoken");
const { MongoClient, ObjectId } = require("mongodb");
const pg = require("pg");
const { WebSocket, WebSocketServer } = require("ws");

const failures = {
  "route-without-handler": () => express().get("/orders", undefined),
  "middleware-not-a-function": () => express.Router().use({ path: "/admin" }),
  "unknown-etag-mode": () => express().set("etag", "sometimes"),
  "token-expired": () => jwt.verify(jwt.sign({ user: 7 }, "key", { expiresIn: -60 }), "key"),
  "token-for-another-audience": () =>
    jwt.verify(jwt.sign({ aud: "billing" }, "key"), "key", { audience: "shop" }),
  "signing-key-missing": () => jwt.sign({ user: 7 }, process.env.SHOP_SIGNING_KEY),
  "database-address-without-port": () => new MongoClient("mongodb://db:0/shop"),
  "negative-pool-size": () => new MongoClient("mongodb://db/shop?maxPoolSize=-5"),
  "malformed-object-id": () => new ObjectId("order-17"),
  "query-missing": () => new pg.Client().query(undefined),
  "pool-used-after-end": async () => {
    const pool = new pg.Pool();
    await pool.end();
    await pool.query("select 1");
  },
  "client-connected-twice": async () => {
    const stream = Object.assign(new PassThrough(), { connect() {}, setNoDelay() {} });
    const client = new pg.Client({ stream });
    client.connect();
    await client.connect();
  },
  "socket-server-without-port": () => new WebSocketServer({}),
  "socket-protocol-version": () => new WebSocket("ws://127.0.0.1:1", { protocolVersion: 12 }),
  "socket-address-scheme": () => new WebSocket("tcp://127.0.0.1:1"),
};

console.log("shop: starting");
failures[process.argv[2]]();
