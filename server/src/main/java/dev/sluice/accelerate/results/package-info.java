/** The result cache. */
package dev.sluice.accelerate.results;
