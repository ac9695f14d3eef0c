/** The bots that every server has, the strongest first. */
export const STRATEGIES = ["counter", "highest", "random", "lowest"];
