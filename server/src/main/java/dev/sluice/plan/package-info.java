/** Decides where each part of a logical plan runs, and pins the table versions that it reads. */
package dev.sluice.plan;
