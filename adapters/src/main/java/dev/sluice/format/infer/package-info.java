/** Inference: what a sample of text or JSON files shows of their dialect, names and types. */
package dev.sluice.format.infer;
