/** Delimited text: its options, the reader that turns bytes into rows, and rejected rows. */
package dev.sluice.format.text;
