/** Puts the stages together over one data folder. */
package dev.sluice.gateway;
