import icon from './logo.svg'

export const Logo = () => <img className="logo" src={icon} alt="" />
