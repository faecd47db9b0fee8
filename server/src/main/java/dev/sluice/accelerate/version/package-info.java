/** What a plan's rows depend on, and the version of each such thing that a statement sees. */
package dev.sluice.accelerate.version;
