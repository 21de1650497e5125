// Each case runs against Node's client too, which shows that the expected values are what it gives.
import { once } from "node:events";
import { createServer as createHttpsServer } from "node:https";
import { createServer } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import tls from "node:tls";
import { generate } from "selfsigned";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { serve } from "../../test/harness.js";
import { nodeSender } from "./node-sender.js";
import { socketSender } from "./socket-sender.js";
import { wholeResponse } from "./whole-response.js";

const BODY = [Buffer.from('{"a":'), Buffer.from('"é"}')];
const OK = "HTTP/1.1 200 OK\r\n";
const CHUNKED = `${OK}Transfer-Encoding: chunked\r\n\r\n`;
const HI = `${OK}Content-Length: 2\r\n\r\nhi`;

const post = (send, headers = {}, body = BODY) => wholeResponse(send, headers, body, new AbortController().signal);

/** Answers each request with these bytes, and then closes if told to. */
async function rawServer(answer: string, closes = false) {
  const sockets = [];
  const server = createServer((socket) => {
    sockets.push(socket.on("error", () => {}));
    socket.on("data", (bytes) => bytes.includes("POST ") && socket[closes ? "end" : "write"](answer, "latin1"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { url: new URL(`http://127.0.0.1:${server.address().port}`), sockets };
}

const pems = await generate([{ name: "commonName", value: "localhost" }], {
  keyType: "ec",
  algorithm: "sha256",
  extensions: [{ name: "subjectAltName", altNames: [{ type: 2, value: "localhost" }] }],
});

async function secureServer({ isTrusted }) {
  const { connect } = tls;
  if (isTrusted) vi.spyOn(tls, "connect").mockImplementation((options) => connect({ ...options, ca: pems.cert }));
  const handshakes = [];
  const server = createHttpsServer({ key: pems.private, cert: pems.cert }, (request, response) =>
    request.pipe(response),
  ).on("secureConnection", (socket) => handshakes.push({ name: socket.servername, resumed: socket.isSessionReused() }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { port: server.address().port, handshakes };
}

describe.each([
  ["sockets", socketSender],
  ["node:http", nodeSender],
])("sending over %s", (_, open) => {
  test("writes the address, its login, the headers and the body", async () => {
    const { url, received } = await serve((response) => response.end());
    const send = await open(new URL(`${url.replace("//", "//m%40e:p%3A@")}/a b?c=é`), "POST");
    await post(send, { "x-a": "1", "X-A": "2" });
    await post(send, { Authorization: "Bearer k", Host: "models.test" });
    expect(received[0]).toMatchObject({ url: "/a%20b?c=%C3%A9", body: { a: "é" } });
    const common = { connection: "keep-alive", "content-length": "10" };
    expect(received.map(({ headers }) => headers)).toEqual([
      { ...common, host: new URL(url).host, authorization: `Basic ${btoa("m@e:p:")}`, "x-a": "2" },
      { ...common, host: "models.test", authorization: "Bearer k" },
    ]);
  });

  test.each([{ a: "b\r\nc: d" }, { "a: b\r\nc": "d" }, { a: "\u010a" }])("refuses the header %j", async (headers) => {
    const { url, sockets } = await rawServer(HI);
    await expect(post(await open(url, "POST"), headers)).rejects.toThrow(/header/i);
    expect(sockets).toEqual([]);
  });

  test.each([
    ["a length", HI, 1],
    ["chunks", `${CHUNKED}1\r\nh\r\n01;a=b\r\ni\r\n0\r\nTrailer: x\r\n\r\n`, 1],
    ["a list of codings", `${CHUNKED.replace("chunked", "identity,\tchunked")}2\r\nhi\r\n0\r\n\r\n`, 1],
    ["interim responses", `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Hints\r\nContent-Type: a\r\n\r\n${HI}`, 1],
    ["no reason, odd case and spaces", "HTTP/1.1 200\r\ncOnTeNt-LeNgTh:\t2 \r\nx:\r\ny: \xe9\r\n\r\nhi", 1],
    ["a long keep-alive", HI.replace(OK, `${OK}Keep-Alive: timeout=5, max=9\r\n`), 1],
    ["a keep-alive too short to rely on", HI.replace(OK, `${OK}Keep-Alive: timeout=1\r\n`), 2],
    ["Connection: close", HI.replace(OK, `${OK}Connection: Close\r\n`), 2],
    ["HTTP/1.0", HI.replace("1.1", "1.0"), 2],
    ["bytes after its end", `${HI}junk`, 2],
  ])("reads a response with %s", async (_, answer, connections) => {
    const { url, sockets } = await rawServer(answer);
    const send = await open(url, "POST");
    for (let turn = 0; turn < 2; turn++) expect(await post(send)).toEqual({ status: 200, text: "hi" });
    expect(sockets).toHaveLength(connections);
  });

  test("reads a body that ends with the connection, and none after a 204", async () => {
    expect(await post(await open((await rawServer(`${OK}\r\nhi`, true)).url, "POST"))).toMatchObject({ text: "hi" });
    const { url } = await rawServer("HTTP/1.1 204 No Content\r\n\r\n");
    expect(await post(await open(url, "POST"))).toEqual({ status: 204, text: "" });
  });

  test.each([
    ["another protocol", "SSH-2.0-x"],
    ["a bad status", "HTTP/1.1 20 OK\r\n\r\n"],
    ["a bad header", `${OK}a b: c\r\n\r\n`],
    ["two lengths", `${OK}Content-Length: 2\r\nContent-Length: 3\r\n\r\nhi`],
    ["a length that is no number", `${OK}Content-Length: -2\r\n\r\nhi`],
    ["a length and chunks", `${OK}Content-Length: 2\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n`],
  ])("fails at once on %s", async (_, answer) => {
    const { url } = await rawServer(answer);
    await expect(post(await open(url, "POST"))).rejects.toMatchObject({ code: expect.stringMatching(/^HPE_/) });
  });

  test.each([
    ["is short of its length", HI.slice(0, -1), true],
    ["lacks its last chunk", `${CHUNKED}2\r\nhi\r\n`, true],
    ["has a bad chunk size", `${CHUNKED}2\r\nhi\r\nx\r\n`, false],
    ["has a chunk that is too long", `${CHUNKED}1\r\nhi\r\n0\r\n\r\n`, false],
  ])("knows that a body is not whole if it %s", async (_, answer, closes) => {
    await expect(post(await open((await rawServer(answer, closes)).url, "POST"))).rejects.toThrow("broke off");
  });

  test.each(["", OK])("reports a hang-up after %j as a reset", async (answer) => {
    const { url } = await rawServer(answer, true);
    await expect(post(await open(url, "POST"))).rejects.toMatchObject({ code: "ECONNRESET" });
  });

  test.each(["end", "resetAndDestroy"])("leaves an idle connection that the server closes with %s", async (how) => {
    const { url, sockets } = await rawServer(HI);
    const send = await open(url, "POST");
    await post(send);
    await once(sockets[0][how](), "close");
    for (let turn = 0; turn < 3; turn++) await nextTurn();
    expect((await post(send)).text).toBe("hi");
  });

  test("gives each of many calls at once its own answer", async () => {
    const { url, received } = await serve((response, { raw }) => response.end(raw));
    const send = await open(new URL(url), "POST");
    const texts = Array.from({ length: 20 }, (_, n) => JSON.stringify(`${n}é😀`.repeat(n * 2000)));
    for (let round = 0; round < 2; round++) {
      const answers = await Promise.all(texts.map((text) => post(send, {}, [Buffer.from(text)])));
      expect(answers.every(({ text }, n) => text === texts[n])).toBe(true);
    }
    expect(new Set(received.map(({ port }) => port)).size).toBe(20);
  });

  test("names the host to TLS, and resumes its session", async () => {
    const { port, handshakes } = await secureServer({ isTrusted: true });
    const send = await open(new URL(`https://localhost:${port}`), "POST");
    const long = "é".repeat(200_000);
    expect((await post(send, {}, [Buffer.from(long)])).text === long).toBe(true);
    await Promise.all([post(send), post(send)]);
    expect(handshakes).toEqual([false, true].map((resumed) => ({ name: "localhost", resumed })));
  });

  test("refuses a certificate that is not trusted", async () => {
    const { port } = await secureServer({ isTrusted: false });
    const sent = post(await open(new URL(`https://localhost:${port}`), "POST"));
    await expect(sent).rejects.toMatchObject({ code: "DEPTH_ZERO_SELF_SIGNED_CERT" });
  });

  test("refuses a certificate for another host, unless the Host header names that", async () => {
    const { port } = await secureServer({ isTrusted: true });
    const send = await open(new URL(`https://127.0.0.1:${port}`), "POST");
    await expect(post(send)).rejects.toMatchObject({ code: "ERR_TLS_CERT_ALTNAME_INVALID" });
    expect((await post(send, { host: "localhost:1" })).status).toBe(200);
  });
});

describe("a connection of the socket pool", () => {
  test("is not used again after the machine has slept", async () => {
    const { url, sockets } = await rawServer(HI);
    const send = socketSender(url, "POST");
    await post(send);
    vi.spyOn(Date, "now").mockReturnValue(Date.now() + 400_000);
    await post(send);
    expect(sockets).toHaveLength(2);
  });

  test("is closed when its idle time is up", async () => {
    const { url, sockets } = await rawServer(HI.replace(OK, `${OK}Keep-Alive: timeout=2\r\n`));
    await post(socketSender(url, "POST"));
    expect(await once(sockets[0], "close")).toEqual([false]);
  });

  test("is closed if the server speaks unasked", async () => {
    const { url, sockets } = await rawServer(HI);
    const send = socketSender(url, "POST");
    await post(send);
    sockets[0].write("HTTP/1.1 408 Timeout\r\nContent-Length: 0\r\n\r\n");
    await once(sockets[0], "close");
    expect((await post(send)).status).toBe(200);
  });

  test("is not used again if the answer came before the request was all sent", async () => {
    const { url, sockets } = await rawServer(HI);
    const send = socketSender(url, "POST");
    await post(send, {}, [Buffer.alloc(64 << 20)]);
    await post(send);
    expect(sockets).toHaveLength(2);
  });
});
