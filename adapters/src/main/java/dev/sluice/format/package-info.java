/** What the file formats share. Each format has a package of its own below this one. */
package dev.sluice.format;
