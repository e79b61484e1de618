"""Hearing what a page plays."""

import numpy as np

# It runs ahead of the page's scripts, and keeps all that reaches the loudspeaker, with the context's time of its start.
# The page's policy forbids a worklet from a blob, so open the page with `bypass_csp`.
TAP = """
window.tap = { blocks: [], contexts: [] };
{
  const source = `registerProcessor("tap", class extends AudioWorkletProcessor {
    process([[samples]]) {
      this.port.postMessage([currentFrame, samples ?? new Float32Array(128)]);
      return true;
    }
  })`;
  const [Context, connect] = [AudioContext, AudioNode.prototype.connect];
  window.AudioContext = class extends Context {
    constructor(options) {
      super(options);
      tap.contexts.push(this);
      this.tapped = this.createGain();
      this.audioWorklet.addModule(URL.createObjectURL(new Blob([source], { type: "text/javascript" }))).then(() => {
        const node = new AudioWorkletNode(this, "tap");
        node.port.onmessage = ({ data }) => tap.blocks.push(data);
        connect.call(connect.call(this.tapped, node), this.destination);
      });
    }
  };
  AudioNode.prototype.connect = function (to) {
    if (to === this.context.destination) connect.call(this, this.context.tapped);
    return connect.call(this, to);
  };
}
"""
_HEARD = """(blocks) => {
  const kept = tap.blocks.slice(-blocks);
  // A worklet is sometimes told an old frame number.
  const first = Math.max(0, ...kept.map(([frame], index) => frame - 128 * index));
  return [first, kept.map(([, samples]) => samples.join()).join()];
}"""
_BLOCK = 128


def heard(page, samples):
    """The latest samples, and the context's number for the first of them."""
    first, text = page.evaluate(_HEARD, samples // _BLOCK)
    return np.array(text.split(",") if text else [], float), first
