/**
 * Delimited text: its options, the reader that turns bytes into rows, and rejected rows.
 *
 * <p>Columnar copies keep what these readers made of a file, even across an upgrade. A change to
 * values, rejects or warnings needs a new revision in {@code dev.sluice.copy.CopyNames}.
 */
package dev.sluice.format.text;
