/**
 * Materialized views: their bound definitions, their stored builds, whether a build is fresh, and
 * what a refresh must read.
 */
package dev.sluice.accelerate.views;
