/** The neuron that is hovered, focused or open, as [layer, neuron]. The map enlarges it. Layer -1 is the inputs. */

import { shallowRef } from "vue";

/** @type {import("vue").ShallowRef<{neuron: number[], title: string} | null>} */
export const pointedNeuron = shallowRef(null);
