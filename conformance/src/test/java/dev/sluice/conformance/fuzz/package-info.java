/** Sends generated and damaged statements through the driver, and accepts only clean outcomes. */
package dev.sluice.conformance.fuzz;
