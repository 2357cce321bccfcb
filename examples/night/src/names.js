export const SHOPS = [];
