"use client";

// Caught here, an error leaves the console's navigation in place.
export { default } from "#app/error.tsx";
